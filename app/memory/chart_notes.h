#pragma once

#include "memory/chart_data.h"

#include <QPolygonF>
#include <QRectF>

#include <vector>

class QPainter;

namespace lamella {

/// Paints over a chart: markers, and labels and a read-out that keep out of each other's way.
class NotePainter {
public:
    /// Nothing covers a point of `curve` if that can be helped.
    NotePainter(QPainter& painter, const QRectF& plot, QPolygonF curve);

    /// A budget's dashed line and its label; only the label, if `y` is above the plot.
    void level(double y, const QString& text);
    /// A line up from the axis, and a dot at its top.
    void mark(QPointF top, const QColor& color);
    void dot(QPointF center, const QColor& color);
    /// At the first free corner of `anchor`, starting from its upper left.
    void label(QPointF anchor, const QString& text, const QColor& color);
    /// Beside `x`, at the bottom of the plot unless that is worse or `high` is set.
    void readOut(double x, const ReadOut& rows, bool high = false);

private:
    QRectF claim(const std::vector<QRectF>& candidates);

    QPainter& painter_;
    QRectF plot_;
    QPolygonF curve_;
    std::vector<QRectF> taken_;
};

/// For a screen reader.
QString spoken(const ReadOut& rows);

} // namespace lamella
