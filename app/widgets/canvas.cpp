#include "widgets/canvas.h"

#include "widgets/label.h"

#include <QMouseEvent>
#include <QToolTip>

#include <algorithm>
#include <cmath>

namespace lamella {

double Sketch::text(const QRectF& box, const QString& text, const QColor& color, const QFont& font,
                    Qt::Alignment alignment) {
    const QFontMetricsF metrics(font);
    const double width = metrics.horizontalAdvance(text);
    const bool cut = width > box.width() + 1;
    painter.setFont(font);
    painter.setPen(color);
    painter.drawText(box,
                     static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextSingleLine | Qt::TextDontClip,
                     cut ? metrics.elidedText(text, Qt::ElideRight, box.width()) : text);
    caption(box, text, cut);
    if (cut) {
        spot({.box = box, .text = text});
    }
    return std::min(width, box.width());
}

void Sketch::caption(const QRectF& box, const QString& text, bool cut) {
    captions_.push_back({box, text, cut});
}

void Sketch::fill(const QRectF& box, const QColor& color, double radius) {
    if (radius == 0) {
        painter.fillRect(box, color);
        return;
    }
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawRoundedRect(box, radius, radius);
}

void Sketch::outline(const QRectF& box, const QColor& color, double radius, double width) {
    painter.setPen(QPen(color, width));
    painter.setBrush(Qt::NoBrush);
    painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
}

void Sketch::line(QPointF from, QPointF to, const QColor& color, double width) {
    painter.setPen(QPen(color, width, Qt::SolidLine, Qt::FlatCap));
    painter.drawLine(from, to);
}

void Sketch::dot(QPointF centre, double radius, const QColor& color) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawEllipse(centre, radius, radius);
}

void Sketch::spot(const QRectF& box, std::function<Hint(QPointF)> hint) {
    spots_.push_back({box, std::move(hint)});
}

void Sketch::spot(const Hint& hint) {
    spot(hint.box, [hint](QPointF) { return hint; });
}

Range Sketch::zoomed(const QRectF& box, std::uint32_t count, Axis axis) {
    rulers_.push_back({box, {axis, count}});
    const auto zoom = zooms_.find({axis, count});
    return zoom == zooms_.end() ? Range{0, count} : zoom->second;
}

Canvas::Canvas(const QString& name, Draw draw, QWidget* parent) : QWidget(parent), draw_(std::move(draw)) {
    setObjectName(name);
    setAccessibleName(name);
    setMouseTracking(true);
}

void Canvas::invalidate() {
    stale_ = true;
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

QRectF takeTop(QRectF& area, double height, double gap) {
    const QRectF slice(area.topLeft(), QSizeF(area.width(), std::floor(height)));
    area.setTop(slice.bottom() + gap);
    return slice;
}

QRectF takeBottom(QRectF& area, double height, double gap) {
    const QRectF slice(area.left(), area.bottom() - std::floor(height), area.width(), std::floor(height));
    area.setBottom(slice.top() - gap);
    return slice;
}

QRectF takeLeft(QRectF& area, double width, double gap) {
    const QRectF slice(area.topLeft(), QSizeF(std::floor(width), area.height()));
    area.setLeft(slice.right() + gap);
    return slice;
}

QRectF takeRight(QRectF& area, double width, double gap) {
    const QRectF slice(area.right() - std::floor(width), area.top(), std::floor(width), area.height());
    area.setRight(slice.left() - gap);
    return slice;
}

double textWidth(const QString& text, const QFont& font) {
    return std::ceil(QFontMetricsF(font).horizontalAdvance(text));
}

QString figureText(double value, int decimals) {
    const double magnitude = std::abs(value);
    if (!std::isfinite(value)) {
        return std::isnan(value) ? "NaN" : value < 0 ? "-∞" : "∞";
    }
    if (magnitude >= 1e6 || (magnitude > 0 && magnitude < std::pow(10, -decimals) / 2)) {
        return QString::number(value, 'e', 0).replace("e-0", "e-").replace("e+0", "e");
    }
    const int wholeDigits = magnitude < 10 ? 1 : static_cast<int>(std::log10(magnitude)) + 1;
    return QString::number(value, 'f',
                           std::clamp(decimals + 3 - wholeDigits - (wholeDigits > 2 ? 1 : 0), 0, decimals));
}

QString signedText(double value, int decimals) {
    return (value > 0 ? "+" : "") + figureText(value, decimals);
}

} // namespace lamella
