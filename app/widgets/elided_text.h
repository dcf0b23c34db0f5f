#pragma once

#include <QFontMetricsF>
#include <QPainter>

namespace lamella {

/// One line, centred in the height of `box`, with an ellipsis for what its width has no room for.
inline void drawElidedText(QPainter& painter, const QRectF& box, const QString& text, const QFont& font,
                           const QColor& color, Qt::TextElideMode elide = Qt::ElideRight,
                           Qt::Alignment alignment = Qt::AlignLeft) {
    painter.setFont(font);
    painter.setPen(color);
    painter.drawText(box, static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextSingleLine,
                     QFontMetricsF(font).elidedText(text, elide, box.width()));
}

} // namespace lamella
