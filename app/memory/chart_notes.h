#pragma once

#include "analysis/memory_outlook.h"

#include <QRectF>

#include <functional>
#include <optional>

class QPainter;

namespace lamella {

/// Where the running chat is on the chart.
struct RunningPoint {
    std::uint32_t tokens = 0;
    std::uint64_t allocatedBytes = 0;
};

using ChartPlacement = std::function<QPointF(double context, double bytes)>;

/// The budget line, the markers and the read-out, with labels that keep out of each other's way.
void paintChartNotes(QPainter& painter, const QRectF& plot, const ChartPlacement& place,
                     const MemoryOutlook& outlook, const std::optional<Footprint>& hovered,
                     const std::optional<RunningPoint>& running);

} // namespace lamella
