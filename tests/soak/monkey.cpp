#include "monkey.h"

#include <QAbstractButton>
#include <QAbstractSpinBox>
#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QLoggingCategory>
#include <QMenu>
#include <QShortcut>
#include <QTest>
#include <QThread>
#include <QWidgetAction>
#include <QWindow>

#include <algorithm>

namespace lamella::test {
namespace {

Q_LOGGING_CATEGORY(monkeyLog, "lamella.monkey", QtWarningMsg)

/// Without its figures, so that a caption that counts something names one control.
QString controlName(const QObject& control) {
    QString name = QStringList{control.parent() != nullptr ? control.parent()->metaObject()->className() : "",
                               control.metaObject()->className(), control.objectName()}
                       .join('/');
    if (control.objectName().isEmpty()) {
        const bool hasCaption = control.inherits("QAbstractButton") || control.inherits("QAction");
        name += control.property(hasCaption ? "text" : "accessibleName").toString().left(16);
    }
    return name.removeIf([](QChar letter) { return letter.isDigit(); });
}

bool isControl(const QWidget& widget, const QWidget& top) {
    const auto isShownWidget = [](const QObject* child) {
        return child->isWidgetType() && static_cast<const QWidget*>(child)->isVisible();
    };
    return widget.isVisible() && widget.isEnabled() && widget.window() == &top &&
           (widget.focusPolicy() != Qt::NoFocus || widget.hasMouseTracking() ||
            (qobject_cast<const QLabel*>(&widget) == nullptr &&
             std::ranges::none_of(widget.children(), isShownWidget))) &&
           !widget.visibleRegion().isEmpty();
}

} // namespace

Monkey::Monkey(QWidget& window, std::uint32_t seed) : window_(window), random_(seed) {
    // Some of Qt's own menus run an event loop, so the action that opens one returns only once it closes.
    nestedTurn_.setInterval(10);
    nestedTurn_.callOnTimeout([this] {
        if (QThread::currentThread()->loopLevel() > 0) {
            // A timer that is restarted can fire again while this call lasts.
            nestedTurn_.start();
            act();
        }
    });
    nestedTurn_.start();
}

QWidget* Monkey::frontmost() const {
    if (QWidget* popup = QApplication::activePopupWidget()) {
        return popup;
    }
    for (QWidget* top : QApplication::topLevelWidgets()) {
        if (top->isVisible() && qobject_cast<QDialog*>(top) != nullptr) {
            return top;
        }
    }
    return &window_;
}

void Monkey::closeMenusAndDialogs() {
    for (QWidget* top = frontmost(); top != &window_; top = frontmost()) {
        top->close();
    }
}

template <class Control>
Control* Monkey::leastUsed(const QList<Control*>& controls) {
    Control* chosen = oneOf(controls);
    for (int draws = below(6); draws > 0; --draws) {
        Control* other = oneOf(controls);
        chosen = uses_.value(controlName(*other)) < uses_.value(controlName(*chosen)) ? other : chosen;
    }
    ++uses_[controlName(*chosen)];
    qCDebug(monkeyLog) << controlName(*chosen);
    return chosen;
}

void Monkey::act() {
    // It may have chosen Quit, or a full screen that is too small for the window.
    window_.showNormal();
    QWidget* top = frontmost();
    const int draw = below(100);
    if (auto* files = qobject_cast<QFileDialog*>(top)) {
        answer(*files);
    } else if (auto* menu = qobject_cast<QMenu*>(top); menu != nullptr && draw < 85) {
        chooseFrom(*menu);
    } else if (top != &window_ && draw < 30) {
        top->close();
    } else if (draw < 80) {
        useControlIn(*top);
    } else if (draw < 95 || top != &window_) {
        pressKey(*top);
    } else if (draw < 99) {
        pressShortcut();
    } else {
        const int width = 700 + below(800);
        window_.resize(width, 500 + below(450));
        qCDebug(monkeyLog) << window_.size();
    }
}

void Monkey::chooseFrom(QMenu& menu) {
    QList<QAction*> actions = menu.actions();
    actions.removeIf([](const QAction* action) { return action->isSeparator() || !action->isEnabled(); });
    QAction* action = actions.isEmpty() ? nullptr : leastUsed(actions);
    if (action == nullptr) {
        menu.close();
    } else if (qobject_cast<QWidgetAction*>(action) != nullptr) {
        useControlIn(menu);
    } else {
        menu.setActiveAction(action);
        QTest::keyClick(&menu, Qt::Key_Return);
    }
}

/// It never browses: the files around it are someone's own.
void Monkey::answer(QFileDialog& dialog) {
    if (dialog.acceptMode() == QFileDialog::AcceptSave) {
        emit dialog.fileSelected(
            exports_.filePath(QString("%1.%2").arg(++exportCount_).arg(dialog.defaultSuffix())));
    } else if (const QFileInfoList saved = QDir(exports_.path()).entryInfoList(QDir::Files);
               !saved.isEmpty()) {
        emit dialog.fileSelected(oneOf(saved).filePath());
    }
    dialog.reject();
}

void Monkey::useControlIn(QWidget& top) {
    QList<QWidget*> controls = top.findChildren<QWidget*>();
    controls.removeIf([&](const QWidget* widget) { return !isControl(*widget, top); });
    if (controls.isEmpty()) {
        return;
    }
    QWidget& control = *leastUsed(controls);
    if (control.testAttribute(Qt::WA_InputMethodEnabled) && below(4) != 0) {
        type(control);
    } else {
        point(control);
    }
}

void Monkey::point(QWidget& control) {
    const QRect area = control.visibleRegion().boundingRect();
    const auto place = [&] {
        const int x = below(area.width());
        return control.mapTo(control.window(), area.topLeft() + QPoint(x, below(area.height())));
    };
    const QPointer<QWindow> window = control.window()->windowHandle();
    const bool isButton = control.inherits("QAbstractButton") || control.inherits("QComboBox");
    const QPoint at = isButton ? control.mapTo(control.window(), area.center()) : place();
    const QPoint to = place();
    const QPoint global = window->mapToGlobal(at);
    const QPoint local = control.mapFromGlobal(global);
    switch (isButton ? 0 : below(10)) {
    case 1:
        QTest::mouseDClick(window, Qt::LeftButton, {}, at);
        break;
    case 2:
    case 3:
        QTest::mousePress(window, Qt::LeftButton, {}, at);
        if (window) {
            QTest::mouseMove(window, to);
        }
        if (window) {
            QTest::mouseRelease(window, Qt::LeftButton, {}, to);
        }
        break;
    case 4:
        QApplication::postEvent(&control, new QContextMenuEvent(QContextMenuEvent::Mouse, local, global));
        break;
    case 5:
        QApplication::postEvent(&control, new QHelpEvent(QEvent::ToolTip, local, global));
        QTest::mouseMove(window, at);
        break;
    case 6: {
        const QPoint turn(0, 120 * (below(9) - 5));
        QApplication::postEvent(&control,
                                new QWheelEvent(local, global, {}, turn, {},
                                                below(4) == 0 ? Qt::ControlModifier : Qt::NoModifier,
                                                Qt::NoScrollPhase, false));
        break;
    }
    default:
        QTest::mouseClick(window, Qt::LeftButton, {}, at);
    }
}

void Monkey::type(QWidget& field) {
    static const QStringList words{"Sort: pear, apple, fig",
                                   "Repeat: owl, river",
                                   "The red key opens the garden. What does the red key open?",
                                   " garden",
                                   "**a** `b`\n\n- 漢字 😀\n\n```\n<b>%1 {}",
                                   "<|im_end|><think>",
                                   " ",
                                   QString("owl ").repeated(300)};
    static const QStringList numbers{"0", "1", "2", "3", "7", "64", "0.5", "-1", "4k", "99999999999", "nan"};
    const bool isNumeric =
        field.inherits("QAbstractSpinBox") || below(field.inherits("QLineEdit") ? 2 : 9) == 0;
    QApplication::clipboard()->setText(oneOf(isNumeric ? numbers : words));
    const QPointer<QWidget> alive(&field);
    field.setFocus();
    QTest::keyClick(&field, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClick(&field, Qt::Key_V, Qt::ControlModifier);
    if (alive && below(3) != 0) {
        QTest::keyClick(&field, Qt::Key_Return);
    }
}

void Monkey::pressKey(QWidget& top) {
    static const QList<Qt::Key> keys{Qt::Key_Left,   Qt::Key_Right, Qt::Key_Up,       Qt::Key_Down,
                                     Qt::Key_Home,   Qt::Key_End,   Qt::Key_PageUp,   Qt::Key_PageDown,
                                     Qt::Key_Tab,    Qt::Key_Space, Qt::Key_Return,   Qt::Key_Escape,
                                     Qt::Key_Delete, Qt::Key_Menu,  Qt::Key_Backspace};
    const Qt::Key key = oneOf(keys);
    const Qt::KeyboardModifier modifier =
        below(4) != 0 ? Qt::NoModifier
                      : oneOf(std::array{Qt::ShiftModifier, Qt::ControlModifier, Qt::AltModifier});
    qCDebug(monkeyLog) << modifier << key;
    top.activateWindow();
    // Qt hands a menu the keys of the window under it. Either may be gone before the key comes up.
    const QPointer<QWindow> window = (top.windowType() == Qt::Popup ? window_ : top).windowHandle();
    for (const bool isPress : {true, false}) {
        if (window) {
            // QTest::keyRelease would go on to release the modifier in a window that has just closed.
            QTest::simulateEvent(window, isPress, key, modifier, key == Qt::Key_Space ? " " : "", false);
        }
    }
}

void Monkey::pressShortcut() {
    QList<QKeySequence> all;
    for (const QShortcut* shortcut : window_.findChildren<QShortcut*>()) {
        all += shortcut->keys();
    }
    for (const QAction* action : window_.findChildren<QAction*>()) {
        all += action->shortcuts();
    }
    const QKeySequence keys = oneOf(all);
    qCDebug(monkeyLog) << keys;
    window_.activateWindow();
    QTest::keySequence(window_.windowHandle(), keys);
}

} // namespace lamella::test
