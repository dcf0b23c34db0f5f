#include "shell/flat_style.h"

#include "shell/theme.h"

#include <QAbstractButton>
#include <QPainter>
#include <QStyleOption>

#include <algorithm>
#include <array>

namespace lamella {
namespace {

constexpr int controlHeight = 28;
constexpr int arrowWidth = 22;

bool isPrimary(const QWidget* widget) {
    return widget != nullptr && widget->property("primary").toBool();
}

bool inState(const QStyleOption* option, QStyle::State flags) {
    return option->state.testFlags(flags | QStyle::State_Enabled);
}

bool hasKeyboardFocus(const QStyleOption* option) {
    return inState(option, QStyle::State_HasFocus | QStyle::State_KeyboardFocusChange);
}

void drawControlBox(QPainter* painter, const QRectF& box, const QColor& fill, const QColor& edge,
                    double radius = 6) {
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(edge);
    painter->setBrush(fill);
    painter->drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
    painter->restore();
}

/// `direction` is a unit step towards the tip.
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

} // namespace

FlatStyle::FlatStyle() : QProxyStyle("Fusion") {}

void FlatStyle::polish(QWidget* widget) {
    QProxyStyle::polish(widget);
    // A clicked button would otherwise keep the Space and arrow keys that walk through the model.
    if (qobject_cast<QAbstractButton*>(widget) != nullptr && widget->focusPolicy() == Qt::StrongFocus) {
        widget->setFocusPolicy(Qt::TabFocus);
    }
}

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                              const QWidget* widget) const {
    const QPointF center = QRectF(option->rect).center();
    const QColor ink = option->palette.color(QPalette::ButtonText);
    switch (element) {
    case PE_PanelButtonCommand:
    case PE_PanelButtonTool:
        return drawButtonPanel(option, painter, isPrimary(widget));
    case PE_PanelLineEdit:
        if (const auto* frame = qstyleoption_cast<const QStyleOptionFrame*>(option);
            frame != nullptr && frame->lineWidth > 0) {
            drawFieldPanel(option, painter);
        }
        return;
    case PE_PanelMenu:
    case PE_PanelTipLabel:
        return drawControlBox(painter, option->rect, theme().card, theme().line, 0);
    case PE_FrameMenu:
    case PE_FrameFocusRect:
        return;
    case PE_IndicatorArrowDown:
        return drawControlArrow(painter, center, {0, 1}, ink);
    case PE_IndicatorArrowUp:
        return drawControlArrow(painter, center, {0, -1}, ink);
    case PE_IndicatorArrowLeft:
        return drawControlArrow(painter, center, {-1, 0}, ink);
    case PE_IndicatorArrowRight:
        return drawControlArrow(painter, center, {1, 0}, ink);
    case PE_IndicatorCheckBox: {
        const bool checked = option->state.testFlag(State_On);
        const QColor edge = checked || hasKeyboardFocus(option) ? theme().accent : theme().neutral;
        drawControlBox(painter, option->rect, checked ? theme().accent : theme().card, edge, 3);
        if (checked) {
            const std::array tick{center + QPointF(-3, 0), center + QPointF(-1, 2.5),
                                  center + QPointF(3, -2.5)};
            painter->save();
            painter->setRenderHint(QPainter::Antialiasing);
            painter->setPen(QPen(theme().panel, 1.8, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
            painter->drawPolyline(tick.data(), tick.size());
            painter->restore();
        }
        return;
    }
    default:
        return QProxyStyle::drawPrimitive(element, option, painter, widget);
    }
}

void FlatStyle::drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                            const QWidget* widget) const {
    const auto* button = qstyleoption_cast<const QStyleOptionButton*>(option);
    const auto* item = qstyleoption_cast<const QStyleOptionMenuItem*>(option);
    if (element == CE_PushButtonLabel && button != nullptr && isPrimary(widget)) {
        QStyleOptionButton label = *button;
        if (inState(option, {})) {
            label.palette.setColor(QPalette::ButtonText, theme().panel);
        }
        painter->save();
        painter->setFont(textFont(13, QFont::DemiBold));
        QProxyStyle::drawControl(element, &label, painter, widget);
        painter->restore();
    } else if (element == CE_MenuItem && item != nullptr &&
               item->menuItemType == QStyleOptionMenuItem::Separator) {
        const QRect row = option->rect.adjusted(8, 0, -8, 0);
        painter->fillRect(row.left(), row.center().y(), row.width(), 1, theme().line);
    } else if (element == CE_MenuItem && item != nullptr) {
        if (inState(option, State_Selected)) {
            drawControlBox(painter, option->rect, theme().line, theme().line, 4);
        }
        QStyleOptionMenuItem plain = *item;
        plain.state.setFlag(State_Selected, false);
        QProxyStyle::drawControl(element, &plain, painter, widget);
    } else if (element == CE_Splitter) {
        painter->fillRect(option->rect, theme().line);
    } else {
        QProxyStyle::drawControl(element, option, painter, widget);
    }
}

void FlatStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option,
                                   QPainter* painter, const QWidget* widget) const {
    const auto* slider = qstyleoption_cast<const QStyleOptionSlider*>(option);
    const auto part = [&](SubControl which) {
        return QRectF(subControlRect(control, option, which, widget));
    };
    if (control == CC_Slider && slider != nullptr && slider->orientation == Qt::Horizontal) {
        drawFlatSlider(slider, painter, part(SC_SliderHandle), isPrimary(widget));
    } else if (control == CC_ScrollBar) {
        const QColor color = inState(option, State_MouseOver) ? theme().neutral : theme().line;
        drawControlBox(painter, part(SC_ScrollBarSlider).adjusted(2, 2, -2, -2), color, color, 3);
    } else if (control == CC_ComboBox) {
        drawButtonPanel(option, painter, false);
        drawControlArrow(painter, part(SC_ComboBoxArrow).center(), {0, 1}, theme().text);
    } else if (const auto* spin = qstyleoption_cast<const QStyleOptionSpinBox*>(option)) {
        drawFieldPanel(option, painter);
        if (spin->buttonSymbols != QAbstractSpinBox::NoButtons) {
            drawControlArrow(painter, part(SC_SpinBoxUp).center() + QPointF(0, 2), {0, -1}, theme().quiet);
            drawControlArrow(painter, part(SC_SpinBoxDown).center() - QPointF(0, 2), {0, 1}, theme().quiet);
        }
    } else {
        QProxyStyle::drawComplexControl(control, option, painter, widget);
    }
}

QRect FlatStyle::subControlRect(ComplexControl control, const QStyleOptionComplex* option, SubControl part,
                                const QWidget* widget) const {
    const QRect whole = option->rect;
    if (control == CC_ComboBox && part == SC_ComboBoxArrow) {
        return whole.adjusted(whole.width() - arrowWidth - 2, 0, -2, 0);
    }
    if (control == CC_ComboBox && part == SC_ComboBoxEditField) {
        return whole.adjusted(8, 1, -arrowWidth, -1);
    }
    const QRect place = QProxyStyle::subControlRect(control, option, part, widget);
    return control == CC_SpinBox && part == SC_SpinBoxEditField ? place.adjusted(3, 0, -3, 0) : place;
}

QSize FlatStyle::sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& contents,
                                  const QWidget* widget) const {
    const QSize size = QProxyStyle::sizeFromContents(type, option, contents, widget);
    const int height = std::max(controlHeight, contents.height());
    switch (type) {
    case CT_PushButton:
        return {contents.width() + (isPrimary(widget) ? 28 : 22), height};
    case CT_ToolButton:
        return {std::max(controlHeight, contents.width() + 10), height};
    case CT_ComboBox:
        return {contents.width() + arrowWidth + 12, height};
    case CT_SpinBox:
    case CT_LineEdit:
        return {size.width() + 6, height};
    case CT_MenuItem:
        return contents.height() > 8 ? QSize(size.width(), controlHeight) : size;
    default:
        return size;
    }
}

int FlatStyle::pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const {
    switch (metric) {
    case PM_ScrollBarExtent:
        return 10;
    case PM_SliderLength:
    case PM_SliderThickness:
    case PM_MenuButtonIndicator:
        return 16;
    case PM_MenuHMargin:
    case PM_MenuVMargin:
    case PM_ToolTipLabelFrameWidth:
        return 5;
    default:
        return QProxyStyle::pixelMetric(metric, option, widget);
    }
}

int FlatStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                         QStyleHintReturn* result) const {
    switch (hint) {
    case SH_ComboBox_Popup:
    case SH_DialogButtonBox_ButtonsHaveIcons:
    case SH_EtchDisabledText:
    case SH_UnderlineShortcut:
        return 0;
    case SH_Slider_AbsoluteSetButtons:
        return Qt::LeftButton;
    default:
        return QProxyStyle::styleHint(hint, option, widget, result);
    }
}

} // namespace lamella
