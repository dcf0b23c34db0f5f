#include "widgets/canvas.h"

#include "widgets/label.h"

#include <QMouseEvent>
#include <QToolTip>

#include <algorithm>
#include <cmath>

namespace lamella {

Canvas::Canvas(const QString& name, Draw draw, QWidget* parent) : QWidget(parent), draw_(std::move(draw)) {
    setObjectName(name);
    setAccessibleName(name);
    setMouseTracking(true);
}

void Canvas::invalidate() {
    stale_ = true;
    // A tooltip would go on showing a value that is no longer under it.
    if (!hovered_.isEmpty()) {
        QToolTip::hideText();
    }
    hovered_ = {};
    update();
}

void Canvas::redrawIfStale() {
    const QSize pixels = size() * devicePixelRatioF();
    if (pixels.isEmpty() || (!stale_ && picture_.size() == pixels)) {
        return;
    }
    stale_ = false;
    if (picture_.size() != pixels) {
        picture_ = QImage(pixels, QImage::Format_RGB32);
        picture_.setDevicePixelRatio(devicePixelRatioF());
    }
    picture_.fill(theme().window);
    sketch_.captions_.clear();
    sketch_.spots_.clear();
    sketch_.rulers_.clear();
    sketch_.painter.begin(&picture_);
    sketch_.painter.setRenderHint(QPainter::Antialiasing);
    draw_(sketch_, rect());
    sketch_.painter.end();

    QStringList lines;
    for (const Sketch::Caption& caption : sketch_.captions_) {
        lines << caption.text;
    }
    setAccessibleDescription(lines.join('\n'));
}

Hint Canvas::hintAt(QPointF point) {
    redrawIfStale();
    Hint found;
    for (const Sketch::Spot& spot : sketch_.spots_) {
        if (spot.box.contains(point)) {
            Hint above = spot.hint(point);
            found = {above.box, above.text, above.click ? above.click : found.click};
        }
    }
    return found;
}

const std::vector<Sketch::Caption>& Canvas::captions() {
    redrawIfStale();
    return sketch_.captions_;
}

bool Canvas::event(QEvent* event) {
    if (event->type() == QEvent::PaletteChange) {
        invalidate();
    } else if (event->type() == QEvent::Leave) {
        hovered_ = {};
        update();
    }
    return QWidget::event(event);
}

void Canvas::paintEvent(QPaintEvent* /*event*/) {
    redrawIfStale();
    QPainter painter(this);
    painter.drawImage(0, 0, picture_);
    if (!hovered_.isEmpty()) {
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(theme().quiet);
        painter.drawRoundedRect(hovered_.adjusted(-0.5, -0.5, 0.5, 0.5), 3, 3);
    }
}

void Canvas::mouseMoveEvent(QMouseEvent* event) {
    const Hint hint = hintAt(event->position());
    setCursor(hint.click ? Qt::PointingHandCursor : Qt::ArrowCursor);
    QToolTip::showText(event->globalPosition().toPoint(),
                       hint.text.isEmpty() ? QString() : plainTooltip(hint.text), this);
    if (hint.box != hovered_) {
        hovered_ = hint.box;
        update();
    }
}

void Canvas::mousePressEvent(QMouseEvent* event) {
    const Hint hint = hintAt(event->position());
    if (event->button() == Qt::LeftButton && hint.click) {
        hint.click();
    }
    // The window takes the keyboard back on a click.
    event->ignore();
}

void Canvas::wheelEvent(QWheelEvent* event) {
    redrawIfStale();
    const QPointF point = event->position();
    const auto ruler =
        std::ranges::find_if(sketch_.rulers_, [&](const auto& at) { return at.box.contains(point); });
    if (ruler == sketch_.rulers_.end()) {
        event->ignore();
        return;
    }
    constexpr double fewestInView = 8;
    constexpr double notch = 120;
    const double count = ruler->extent.second;
    Range& view = sketch_.zooms_.try_emplace(ruler->extent, Range{0, ruler->extent.second}).first->second;
    const double before = view.end - view.begin;
    const double scaled = before * std::pow(0.7, event->angleDelta().y() / notch);
    const double after = std::clamp(scaled < before ? std::floor(scaled) : std::ceil(scaled),
                                    std::min(count, fewestInView), count);
    const double anchor = (point.x() - ruler->box.left()) / ruler->box.width();
    const double shift = anchor * (before - after) - before * event->angleDelta().x() / notch / 4;
    view.begin = static_cast<std::uint32_t>(std::clamp(std::round(view.begin + shift), 0.0, count - after));
    view.end = view.begin + static_cast<std::uint32_t>(after);
    invalidate();
}

} // namespace lamella
