#include "shell/keyboard_focus.h"

#include "first_run/outline.h"
#include "shell/theme.h"

#include <QAbstractButton>
#include <QApplication>
#include <QButtonGroup>
#include <QKeyEvent>
#include <QLayout>
#include <QPainter>
#include <QScrollArea>
#include <QSplitter>

#include <algorithm>

namespace lamella {
namespace {

/// In the text's colour, since the accent marks the selection.
class FocusRing : public Outline {
public:
    explicit FocusRing(QWidget& window) : Outline(window) { setObjectName("focusRing"); }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(theme().text, 2));
        const QRect box = rect() & parentWidget()->rect().translated(-pos());
        const int radius = height() > 60 ? cornerRadius + 2 : 8;
        painter.drawRoundedRect(QRectF(box).adjusted(1, 1, -1, -1), radius, radius);
    }
};

void appendLaidOut(const QLayout* layout, QList<QWidget*>& widgets) {
    for (int index = 0; layout != nullptr && index < layout->count(); ++index) {
        QLayoutItem* item = layout->itemAt(index);
        item->widget() != nullptr ? widgets.append(item->widget()) : appendLaidOut(item->layout(), widgets);
    }
}

/// Qt's own chain has the order in which the widgets were made.
QList<QWidget*> inReadingOrder(QWidget& root) {
    QList<QWidget*> children;
    appendLaidOut(root.layout(), children);
    if (const auto* splitter = qobject_cast<QSplitter*>(&root)) {
        for (int index = 0; index < splitter->count(); ++index) {
            children << splitter->widget(index);
        }
    }
    for (QWidget* child : root.findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
        if (!child->isWindow() && !children.contains(child)) {
            children << child;
        }
    }
    QList<QWidget*> widgets{&root};
    for (QWidget* child : std::as_const(children)) {
        widgets << inReadingOrder(*child);
    }
    return widgets;
}

bool isExclusive(const QAbstractButton& button) {
    return button.group() != nullptr ? button.group()->exclusive() : button.autoExclusive();
}

/// The one that is checked in the exclusive set that `widget` is a button of, if it can take the focus.
const QWidget* chosenBeside(const QWidget* widget) {
    const auto* button = qobject_cast<const QAbstractButton*>(widget);
    if (button == nullptr || !isExclusive(*button)) {
        return nullptr;
    }
    for (const QAbstractButton* other :
         button->group() != nullptr
             ? button->group()->buttons()
             : button->parent()->findChildren<QAbstractButton*>(Qt::FindDirectChildrenOnly)) {
        if (other->group() == button->group() && isExclusive(*other) && other->isChecked() &&
            other->isVisible() && other->isEnabled()) {
            return other;
        }
    }
    return nullptr;
}

bool isTabStop(const QWidget* widget) {
    // Qt's own stop in a row of tabs is the last to have had the focus, whichever has been chosen since.
    if (const QWidget* chosen = chosenBeside(widget)) {
        return chosen == widget;
    }
    return widget->isVisible() && widget->isEnabled() && (widget->focusPolicy() & Qt::TabFocus) != 0 &&
           widget->focusProxy() == nullptr;
}

void focusByKey(QWidget& stop, bool isForward) {
    stop.setFocus(isForward ? Qt::TabFocusReason : Qt::BacktabFocusReason);
    for (QWidget* around = stop.parentWidget(); around != nullptr; around = around->parentWidget()) {
        if (auto* scroller = qobject_cast<QScrollArea*>(around)) {
            scroller->ensureWidgetVisible(&stop);
        }
    }
}

/// Qt lets Enter press only a dialog's button, and its arrows check a group's next button with no click.
bool pressButtonByKey(QAbstractButton& button, QKeyEvent& key) {
    if (key.key() == Qt::Key_Return || key.key() == Qt::Key_Enter) {
        if (!key.isAutoRepeat()) {
            button.click();
        }
        return true;
    }
    if (key.key() < Qt::Key_Left || key.key() > Qt::Key_Down || !isExclusive(button)) {
        return false;
    }
    static_cast<QObject&>(button).event(&key);
    if (auto* next = qobject_cast<QAbstractButton*>(QApplication::focusWidget());
        next != nullptr && next != &button && next->isChecked()) {
        next->click();
    }
    return true;
}

} // namespace

KeyboardFocus::KeyboardFocus(QWidget& window, QWidget& page)
    : QObject(&window), window_(window), page_(page), ring_(new FocusRing(window)) {
    qApp->installEventFilter(this);
    // Queued, because the focus also moves while widgets are destroyed.
    connect(
        qApp, &QApplication::focusChanged, ring_, [this] { ringFocus(); }, Qt::QueuedConnection);
}

void KeyboardFocus::moveToNextStop(bool isForward) {
    const QList<QWidget*> widgets = inReadingOrder(window_);
    QWidget* from = window_.focusWidget();
    qsizetype place = widgets.indexOf(from == nullptr || from == &window_ ? &page_ : from);
    for (qsizetype tried = 0; tried < widgets.size(); ++tried) {
        place = (place + widgets.size() + (isForward ? 1 : -1)) % widgets.size();
        if (isTabStop(widgets[place])) {
            focusByKey(*widgets[place], isForward);
            return;
        }
    }
}

void KeyboardFocus::moveToNextPane(const QList<QWidget*>& panes, bool isForward) {
    const auto holdsFocus = [this](const QWidget* pane) { return pane->isAncestorOf(window_.focusWidget()); };
    qsizetype place = std::ranges::find_if(panes, holdsFocus) - panes.begin();
    for (qsizetype tried = 0; tried < panes.size(); ++tried) {
        place = (place + panes.size() + (isForward ? 1 : -1)) % panes.size();
        const QList<QWidget*> widgets = inReadingOrder(*panes[place]);
        if (const auto stop = std::ranges::find_if(widgets, isTabStop); stop != widgets.end()) {
            setKeysInUse(true);
            focusByKey(**stop, true);
            return;
        }
    }
}

bool KeyboardFocus::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::MouseButtonPress) {
        setKeysInUse(false);
    }
    if (event->type() != QEvent::KeyPress || watched != window_.focusWidget()) {
        return false;
    }
    auto& key = *static_cast<QKeyEvent*>(event);
    if (key.key() == Qt::Key_Tab || key.key() == Qt::Key_Backtab || key.key() == Qt::Key_Alt) {
        setKeysInUse(true);
    }
    auto* button = qobject_cast<QAbstractButton*>(watched);
    return button != nullptr && pressButtonByKey(*button, key);
}

void KeyboardFocus::setKeysInUse(bool inUse) {
    if (keysAreInUse(&window_) != inUse) {
        window_.setAttribute(Qt::WA_KeyboardFocusChange, inUse);
        window_.update();
        ringFocus();
    }
}

void KeyboardFocus::ringFocus() {
    QWidget* focus = window_.focusWidget();
    const bool isRinged = keysAreInUse(&window_) && focus != nullptr &&
                          (focus->focusPolicy() & Qt::TabFocus) != 0 && focus->hasFocus();
    ring_->surround(isRinged ? focus : nullptr);
}

bool keysAreInUse(const QWidget* widget) {
    while (widget != nullptr && widget->parentWidget() != nullptr) {
        widget = widget->parentWidget();
    }
    return widget != nullptr && widget->testAttribute(Qt::WA_KeyboardFocusChange);
}

} // namespace lamella
