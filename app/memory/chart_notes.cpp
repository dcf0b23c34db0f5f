#include "memory/chart_notes.h"

#include "memory/captions.h"

#include <QPainter>

#include <algorithm>
#include <utility>

namespace lamella {

NotePainter::NotePainter(QPainter& painter, const QRectF& plot, QPolygonF curve)
    : painter_(painter), plot_(plot), curve_(std::move(curve)) {}

void NotePainter::level(double y, const QString& text) {
    if (y < plot_.top() - 1) {
        label(plot_.topLeft() + QPointF(0, 12), "↑ " + text, theme().key);
        return;
    }
    painter_.setPen(QPen(theme().key, 1.5, Qt::DashLine, Qt::FlatCap));
    painter_.drawLine(QPointF(plot_.left(), y), QPointF(plot_.right(), y));
    label({plot_.left(), y}, text, theme().key);
}

void NotePainter::mark(QPointF top, const QColor& color) {
    painter_.setPen(QPen(color, 1.3));
    painter_.drawLine(QPointF(top.x(), plot_.bottom()), QPointF(top.x(), std::max(top.y(), plot_.top())));
    if (top.y() >= plot_.top()) {
        dot(top, color);
    }
}

void NotePainter::dot(QPointF center, const QColor& color) {
    painter_.setPen(QPen(theme().panel, 1.5));
    painter_.setBrush(color);
    painter_.drawEllipse(center, 5, 5);
    taken_.emplace_back(center - QPointF(4, 4), QSizeF(8, 8));
}

void NotePainter::label(QPointF anchor, const QString& text, const QColor& color) {
    const QFont font = textFont(11, QFont::Medium);
    const QSizeF size(captionWidth(text, font) + 8, 16);
    std::vector<QRectF> corners;
    for (const double down : {-19.0, 4.0, -37.0, 22.0}) {
        // The curves rise to the right, so the upper left and lower right come first.
        const double left = -size.width() - 5;
        corners.emplace_back(anchor + QPointF(down < 0 ? left : 5, down), size);
        corners.emplace_back(anchor + QPointF(down < 0 ? 5 : left, down), size);
    }
    const QRectF box = claim(corners);
    QColor backing = theme().panel;
    backing.setAlphaF(0.8F);
    fillRounded(painter_, box, backing, 4);
    drawCaption(painter_, box, text, font, color, Qt::AlignHCenter);
}

void NotePainter::readOut(double x, const ReadOut& rows, bool high) {
    constexpr double pitch = 15;
    constexpr double figureWidth = 76;
    double widest = 90;
    for (const auto& row : rows) {
        widest = std::max(widest, captionWidth(row.first, textFont(11, QFont::DemiBold)));
    }
    const QSizeF size(widest + figureWidth + 20, pitch * rows.size() + 10);
    const double low = plot_.bottom() - size.height() - 5;
    const double before = x - 10 - size.width();
    const double first = high ? plot_.top() : low;
    const double second = high ? low : plot_.top();
    const QRectF box = claim({{{x + 10, first}, size},
                              {{before, first}, size},
                              {{x + 10, second}, size},
                              {{before, second}, size},
                              {plot_.topLeft(), size}});
    painter_.setPen(theme().line);
    painter_.setBrush(theme().panel);
    painter_.drawRoundedRect(box, 6, 6);
    QRectF row(box.left() + 10, box.top() + 5, box.width() - 20, pitch);
    for (const auto& [caption, figure] : rows) {
        const bool isTitle = &caption == &rows.front().first;
        const QFont::Weight weight = isTitle ? QFont::DemiBold : QFont::Normal;
        drawCaption(painter_, row, caption, textFont(11, weight), isTitle ? theme().text : theme().quiet);
        drawCaption(painter_, row, figure, figureFont(11, weight), theme().text, Qt::AlignRight);
        row.translate(0, pitch);
    }
}

/// The first of those that do least harm: leaving the plot, covering a note, or covering the curve.
QRectF NotePainter::claim(const std::vector<QRectF>& candidates) {
    const auto penalty = [&](const QRectF& box) {
        const bool covers =
            std::ranges::any_of(taken_, [&](const QRectF& other) { return other.intersects(box); });
        const bool hidesCurve =
            std::ranges::any_of(curve_, [&](QPointF point) { return box.contains(point); });
        return (plot_.adjusted(-1, -10, 1, 1).contains(box) ? 0 : 4) + (covers ? 2 : 0) +
               (hidesCurve ? 1 : 0);
    };
    return taken_.emplace_back(*std::ranges::min_element(candidates, {}, penalty));
}

QString spoken(const ReadOut& rows) {
    QStringList parts;
    for (const auto& [caption, figure] : rows) {
        parts << caption + ": " + figure;
    }
    return parts.join(". ");
}

} // namespace lamella
