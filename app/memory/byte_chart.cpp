#include "memory/byte_chart.h"

#include "widgets/figures.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace lamella {

ByteChart::ByteChart(const QString& name) {
    setObjectName(name);
    setMinimumHeight(100);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    // Margins that followed the labels would make the plot jump during a drag.
    axisRect()->setAutoMargins(QCP::msNone);
    axisRect()->setMargins({60, 10, 16, 22});
}

void ByteChart::scaleToBytes(double bytes) {
    constexpr int ticks = 4;
    const double least = std::clamp(bytes * 1.1 / ticks, 4.0, 0x1p61);
    // The least of 1, 1.25, 1.5 and 2 times a power of two that reaches it.
    const auto power = static_cast<double>(std::bit_floor(static_cast<std::uint64_t>(least)));
    const double quarters = std::ceil(4 * least / power);
    const double step = power * (quarters == 7 ? 8 : quarters) / 4;
    yAxis->setRange(0, step * ticks);
    setTicks(yAxis, step,
             [](double tick) { return tick == 0 ? "0" : bytesText(static_cast<std::uint64_t>(tick)); });
}

void ByteChart::mouseMoveEvent(QMouseEvent* event) {
    setHovered(pointUnder(event->pos()));
    updateOverlay();
}

void ByteChart::mousePressEvent(QMouseEvent* event) {
    if (const auto point = pointUnder(event->pos()); point && onPick && event->button() == Qt::LeftButton) {
        onPick(*point);
    }
}

void ByteChart::leaveEvent(QEvent* /*event*/) {
    setHovered(std::nullopt);
    updateOverlay();
}

std::optional<std::uint32_t> ByteChart::pointUnder(QPoint pointer) const {
    return axisRect()->rect().contains(pointer) ? pointAt(xAxis->pixelToCoord(pointer.x())) : std::nullopt;
}

} // namespace lamella
