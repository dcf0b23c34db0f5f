#pragma once

#include "memory/byte_chart.h"
#include "memory/chart_data.h"

#include <optional>

namespace lamella {

/// Draws any ChartData, with a read-out under the pointer. A point is an index of its keys.
class SeriesChart : public ByteChart {
public:
    explicit SeriesChart(const QString& name);

    void setData(ChartData data);

protected:
    void recolor() override;
    void paintOverlay(QPainter& painter) override;
    std::optional<std::uint32_t> pointAt(double key) const override;
    void setHovered(std::optional<std::uint32_t> point) override;
    double shownKey() const override;

private:
    void addPlottables();
    void scaleAxes();

    ChartData data_;
    std::optional<std::size_t> hovered_;
};

} // namespace lamella
