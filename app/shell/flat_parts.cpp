#include "shell/flat_parts.h"

#include "shell/theme.h"

#include <QPainter>
#include <QStyleOption>

#include <array>

namespace lamella {
namespace {

bool hasKeyboardFocus(const QStyleOption* option) {
    return inState(option, QStyle::State_HasFocus | QStyle::State_KeyboardFocusChange);
}

} // namespace

bool inState(const QStyleOption* option, QStyle::State flags) {
    return option->state.testFlags(flags | QStyle::State_Enabled);
}

void drawControlBox(QPainter* painter, const QRectF& box, const QColor& fill, const QColor& edge,
                    double radius) {
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(edge);
    painter->setBrush(fill);
    painter->drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
    painter->restore();
}

void drawControlArrow(QPainter* painter, QPointF center, QPointF direction, const QColor& color) {
    const QPointF across(direction.y(), direction.x());
    const std::array corners{center + direction * 2.5, center - direction * 2 + across * 3.5,
                             center - direction * 2 - across * 3.5};
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(Qt::NoPen);
    painter->setBrush(color);
    painter->drawPolygon(corners.data(), corners.size());
    painter->restore();
}

void drawButtonPanel(const QStyleOption* option, QPainter* painter, bool primary) {
    const bool accented = primary && inState(option, {});
    QColor fill = accented ? theme().accent : theme().card;
    if (inState(option, QStyle::State_Sunken) || inState(option, QStyle::State_On)) {
        fill = blend(fill, theme().text, 0.14);
    } else if (inState(option, QStyle::State_MouseOver)) {
        fill = blend(fill, theme().text, 0.07);
    }
    const QColor edge = accented ? fill : theme().line;
    const QColor focusEdge = accented ? theme().text : theme().accent;
    drawControlBox(painter, option->rect, fill, hasKeyboardFocus(option) ? focusEdge : edge);
}

void drawFieldPanel(const QStyleOption* option, QPainter* painter) {
    drawControlBox(painter, option->rect, theme().card,
                   inState(option, QStyle::State_HasFocus) ? theme().accent : theme().line);
}

void drawFlatSlider(const QStyleOptionSlider* option, QPainter* painter, const QRectF& handle, bool primary) {
    const bool active =
        primary || inState(option, QStyle::State_HasFocus) || inState(option, QStyle::State_Sunken);
    const QColor color = active ? theme().accent : theme().neutral;
    const QPointF center = handle.center();
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(QPen(theme().line, 4, Qt::SolidLine, Qt::RoundCap));
    painter->drawLine(center, QPointF(option->rect.right() - 2, center.y()));
    painter->setPen(QPen(color, 4, Qt::SolidLine, Qt::RoundCap));
    painter->drawLine(QPointF(option->rect.left() + 2, center.y()), center);
    painter->setPen(QPen(color, 1.5));
    painter->setBrush(theme().panel);
    painter->drawEllipse(center, 7, 7);
    painter->restore();
}

void drawCheckMark(const QStyleOption* option, QPainter* painter, bool hasBox) {
    const bool checked = option->state.testFlag(QStyle::State_On);
    if (hasBox) {
        const QColor edge = checked || hasKeyboardFocus(option) ? theme().accent : theme().neutral;
        drawControlBox(painter, option->rect, checked ? theme().accent : theme().card, edge, 3);
    }
    if (checked) {
        const QPointF center = QRectF(option->rect).center();
        const std::array tick{center + QPointF(-3.5, 0), center + QPointF(-1, 2.5),
                              center + QPointF(3.5, -3)};
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(
            QPen(hasBox ? theme().panel : theme().accent, 1.8, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter->drawPolyline(tick.data(), tick.size());
        painter->restore();
    }
}

} // namespace lamella
