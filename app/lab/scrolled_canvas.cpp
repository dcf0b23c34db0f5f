#include "lab/scrolled_canvas.h"

#include <QWheelEvent>

#include <algorithm>
#include <cmath>
#include <utility>

namespace lamella {

ScrolledCanvas::ScrolledCanvas(const QString& name, const ScrolledDraw& draw)
    : Canvas(name, [this, draw](Sketch& sketch, QRectF area) { draw(sketch, area, *this); }) {}

Range ScrolledCanvas::linesIn(Sketch& sketch, const QRectF& box, std::size_t count, double lineHeight,
                              std::optional<std::uint32_t> followed) {
    if (std::exchange(box_, box) != box) {
        followed_.reset();
    }
    const auto room = static_cast<std::uint32_t>(std::max(1.0, box.height() / lineHeight));
    linesInView_ = room;
    if (count <= room) {
        first_ = 0;
        return {0, static_cast<std::uint32_t>(count)};
    }
    if (std::exchange(followed_, followed) != followed && followed &&
        (*followed < std::floor(first_) || *followed >= std::floor(first_) + room)) {
        first_ = *followed - std::floor(room / 2.0);
    }
    first_ = std::clamp<double>(first_, 0, count - room);
    const auto first = static_cast<std::uint32_t>(first_);

    const QRectF track(box.right() + 4, box.top(), 4, box.height());
    const double length = std::max(16.0, track.height() * room / count);
    const double pixelsPerLine = (track.height() - length) / (count - room);
    sketch.fill(track, theme().card, 2);
    sketch.fill({track.left(), track.top() + first * pixelsPerLine, 4, length}, theme().neutral, 2);
    sketch.spot({.box = track.adjusted(-3, 0, 3, 0), .drag = [=, this](QPointF point) {
                     first_ = (point.y() - track.top() - length / 2) / pixelsPerLine + 0.5;
                     invalidate();
                 }});
    return {first, first + room};
}

void ScrolledCanvas::scrollToTop() {
    first_ = 0;
    followed_.reset();
    invalidate();
}

bool ScrolledCanvas::event(QEvent* event) {
    const bool isKey = event->type() == QEvent::KeyPress || event->type() == QEvent::ShortcutOverride;
    const int key = isKey ? static_cast<QKeyEvent*>(event)->key() : 0;
    if (key != Qt::Key_PageUp && key != Qt::Key_PageDown) {
        return Canvas::event(event);
    }
    if (event->type() == QEvent::KeyPress) {
        first_ += (key == Qt::Key_PageUp ? -1.0 : 1.0) * linesInView_;
        invalidate();
    }
    event->accept();
    return true;
}

void ScrolledCanvas::wheelEvent(QWheelEvent* event) {
    constexpr double anglePerLine = 60;
    if (!box_.contains(event->position())) {
        return Canvas::wheelEvent(event);
    }
    first_ -= event->angleDelta().y() / anglePerLine;
    invalidate();
}

void scrollCanvasesToTop(const QWidget& view) {
    for (QWidget* child : view.findChildren<QWidget*>()) {
        if (auto* canvas = dynamic_cast<ScrolledCanvas*>(child)) {
            canvas->scrollToTop();
        }
    }
}

} // namespace lamella
