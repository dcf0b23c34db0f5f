#pragma once

#include "shell/theme.h"

#include <QString>
#include <QStringList>

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <vector>

namespace lamella {

/// How one quantity looks, in a chart and in its legend.
struct ChartInk {
    QString name;
    QColor Theme::*role = &Theme::value;
    float opacity = 1;
    /// A dashed line, which is not stacked.
    bool isLine = false;

    QColor color() const { return blend(theme().panel, theme().*role, opacity); }
};

struct ChartSeries {
    ChartInk ink;
    std::vector<double> bytes;
};

/// The lines of a read-out: a title and its figure, then captions and theirs.
using ReadOut = std::vector<std::pair<QString, QString>>;

/// Bytes against anything. The series that are not lines are stacked in their order.
struct ChartData {
    enum class Shape : std::uint8_t { Bars, Areas, Steps };

    Shape shape = Shape::Bars;
    std::vector<double> keys;
    std::map<double, QString> ticks;
    std::vector<ChartSeries> series;
    /// How many of the last series only show what might be added. A mark stops below them.
    std::size_t imagined = 0;
    std::function<ReadOut(std::size_t point)> readOut;
    /// The scenario's own point.
    std::optional<std::size_t> current;
    /// A budget, drawn across the chart.
    std::optional<std::pair<QString, double>> level;
};

} // namespace lamella
