#pragma once

#include "memory/chart_data.h"
#include "widgets/themed_plot.h"

#include <functional>
#include <optional>

namespace lamella {

/// Draws any ChartData, with a read-out under the pointer.
class SeriesChart : public ThemedPlot {
public:
    explicit SeriesChart(const QString& name);

    /// Given the index of the point that was clicked.
    std::function<void(std::size_t)> onPick;

    void setData(ChartData data);

protected:
    void recolor() override;
    void paintOverlay(QPainter& painter) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    void addPlottables();
    void scaleAxes();
    void setHovered(std::optional<std::size_t> point);
    std::optional<std::size_t> pointAt(QPoint place) const;

    ChartData data_;
    std::optional<std::size_t> hovered_;
};

/// The size and margins that all the page's charts share.
void frameByteChart(QCustomPlot& chart);

/// Sets a range from 0 that holds `bytes`, with round ticks.
void scaleByteAxis(QCPAxis* axis, double bytes);

} // namespace lamella
