#include "shell/flat_style.h"

#include "shell/flat_parts.h"
#include "shell/keyboard_focus.h"
#include "shell/theme.h"

#include <QPainter>
#include <QStyleOption>

#include <algorithm>

namespace lamella {
namespace {

constexpr int controlHeight = 28;
constexpr int arrowWidth = 22;

bool isPrimary(const QWidget* widget) {
    return widget != nullptr && widget->property("primary").toBool();
}

bool opensMenu(const QWidget* widget) {
    return widget != nullptr && widget->property("opensMenu").toBool();
}

} // namespace

FlatStyle::FlatStyle() : QProxyStyle("Fusion") {}

void FlatStyle::polish(QWidget* widget) {
    QProxyStyle::polish(widget);
    if (widget->inherits("QScrollBar")) {
        widget->setAttribute(Qt::WA_OpaquePaintEvent, false);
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
        return drawControlBox(painter, option->rect, theme().dark ? theme().card : theme().panel,
                              theme().line, 0);
    case PE_PanelMenuBar:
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
    case PE_IndicatorHeaderArrow:
        if (const auto* header = qstyleoption_cast<const QStyleOptionHeader*>(option)) {
            // Qt calls an ascending order SortDown.
            const bool ascends = header->sortIndicator == QStyleOptionHeader::SortDown;
            drawControlArrow(painter, center, {0, ascends ? -1.0 : 1.0}, theme().quiet);
        }
        return;
    case PE_IndicatorCheckBox:
        return drawCheckMark(option, painter, widget == nullptr || !widget->inherits("QMenu"));
    default:
        return QProxyStyle::drawPrimitive(element, option, painter, widget);
    }
}

void FlatStyle::drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                            const QWidget* widget) const {
    const auto* button = qstyleoption_cast<const QStyleOptionButton*>(option);
    const auto* item = qstyleoption_cast<const QStyleOptionMenuItem*>(option);
    if (element == CE_PushButtonLabel && button != nullptr && opensMenu(widget)) {
        const QRectF box = option->rect;
        const QRect line = option->rect.adjusted(8, 0, -arrowWidth + 4, 0);
        drawItemText(
            painter, line, Qt::AlignVCenter | Qt::TextHideMnemonic, option->palette, true,
            option->fontMetrics.elidedText(button->text, Qt::ElideMiddle, line.width(), Qt::TextShowMnemonic),
            QPalette::ButtonText);
        drawControlArrow(painter, {box.right() - 11, box.center().y()}, {0, 1}, theme().text);
    } else if (element == CE_PushButtonLabel && button != nullptr && isPrimary(widget)) {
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
        // One mark for every kind of choice.
        if (plain.checkType == QStyleOptionMenuItem::Exclusive) {
            plain.checkType = QStyleOptionMenuItem::NonExclusive;
        }
        QProxyStyle::drawControl(element, &plain, painter, widget);
    } else if (element == CE_MenuBarItem && item != nullptr) {
        const bool isChosen = inState(option, State_Selected);
        if (isChosen) {
            drawControlBox(painter, option->rect, theme().line, theme().line);
        }
        drawItemText(painter, option->rect,
                     Qt::AlignCenter | (keysAreInUse(widget) ? Qt::TextShowMnemonic : Qt::TextHideMnemonic),
                     option->palette, true, item->text,
                     isChosen ? QPalette::Text : QPalette::PlaceholderText);
    } else if (element == CE_MenuBarEmptyArea) {
        return;
    } else if (element == CE_HeaderSection || element == CE_HeaderEmptyArea) {
        painter->fillRect(option->rect, theme().panel);
        painter->fillRect(option->rect.left(), option->rect.bottom(), option->rect.width(), 1, theme().line);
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
    } else if (control == CC_ScrollBar && slider != nullptr) {
        if (slider->minimum == slider->maximum) {
            return;
        }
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
        return {contents.width() + (isPrimary(widget) ? 28 : 22) + (opensMenu(widget) ? 14 : 0), height};
    case CT_ToolButton:
        return {std::max(controlHeight, contents.width() + 10), height};
    case CT_ComboBox:
        return {contents.width() + arrowWidth + 12, height};
    case CT_SpinBox:
    case CT_LineEdit:
        return {size.width() + 6, height};
    case CT_ItemViewItem:
        return size.expandedTo({0, 3 * gridUnit});
    case CT_MenuBarItem:
        return {contents.width() + 16, height};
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
        return 0;
    case SH_UnderlineShortcut:
        return keysAreInUse(widget) ? 1 : 0;
    case SH_Button_FocusPolicy:
        // A clicked button would otherwise keep the Space and arrow keys that walk through the model.
        return Qt::TabFocus;
    case SH_Slider_AbsoluteSetButtons:
        return Qt::LeftButton;
    default:
        return QProxyStyle::styleHint(hint, option, widget, result);
    }
}

} // namespace lamella
