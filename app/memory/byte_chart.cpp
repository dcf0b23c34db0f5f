#include "memory/byte_chart.h"

#include "widgets/figures.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace lamella {

ByteChart::ByteChart(const QString& name) {
    setObjectName(name);
    setFocusPolicy(Qt::TabFocus);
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

bool ByteChart::event(QEvent* event) {
    if (event->type() == QEvent::FocusOut) {
        leaveEvent(event);
    } else if ((event->type() == QEvent::ShortcutOverride || event->type() == QEvent::KeyPress) &&
               press(*static_cast<QKeyEvent*>(event))) {
        event->accept();
        return true;
    }
    return ThemedPlot::event(event);
}

bool ByteChart::press(const QKeyEvent& key) {
    const int stride = key.modifiers().testFlag(Qt::ShiftModifier) ? 10 : 1;
    const QHash<int, int> moves{{Qt::Key_Left, -stride}, {Qt::Key_Right, stride}, {Qt::Key_Home, -width()},
                                {Qt::Key_End, width()},  {Qt::Key_Return, 0},     {Qt::Key_Enter, 0},
                                {Qt::Key_Space, 0}};
    if (!moves.contains(key.key()) || key.modifiers().testFlag(Qt::AltModifier)) {
        return false;
    }
    if (key.type() == QEvent::KeyPress) {
        if (moves[key.key()] != 0) {
            moveReadOut(moves[key.key()]);
        } else if (const auto point = pointAt(shownKey()); point && onPick) {
            onPick(*point);
        }
    }
    return true;
}

void ByteChart::moveReadOut(int points) {
    const QRect plot = axisRect()->rect();
    const int step = points < 0 ? -1 : 1;
    std::optional<std::uint32_t> reached = pointAt(shownKey());
    // By pixels, so that the keys reach the points that the pointer does.
    for (int x = qBound(plot.left(), qRound(xAxis->coordToPixel(shownKey())), plot.right()) + step;
         points != 0 && x >= plot.left() - 1 && x <= plot.right() + 1; x += step) {
        const auto point = pointAt(xAxis->pixelToCoord(x));
        if (step > 0 ? point > reached : point < reached) {
            reached = point;
            points -= step;
        }
    }
    setHovered(reached);
    updateOverlay();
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
