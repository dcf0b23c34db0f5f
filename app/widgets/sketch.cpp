#include "widgets/sketch.h"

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
