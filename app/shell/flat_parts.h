#pragma once

#include <QStyle>

class QStyleOptionSlider;

// The shapes that FlatStyle builds its controls from.
namespace lamella {

/// Never for a disabled control.
bool inState(const QStyleOption* option, QStyle::State flags);

void drawControlBox(QPainter* painter, const QRectF& box, const QColor& fill, const QColor& edge,
                    double radius = 6);
/// `direction` is a unit step towards the tip.
void drawControlArrow(QPainter* painter, QPointF center, QPointF direction, const QColor& color);
void drawButtonPanel(const QStyleOption* option, QPainter* painter, bool primary);
void drawFieldPanel(const QStyleOption* option, QPainter* painter);
void drawFlatSlider(const QStyleOptionSlider* option, QPainter* painter, const QRectF& handle, bool primary);
void drawCheckMark(const QStyleOption* option, QPainter* painter, bool hasBox);

} // namespace lamella
