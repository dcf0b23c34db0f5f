#include "shell/keys.h"

#include "shell/selection.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QAbstractSlider>
#include <QApplication>
#include <QComboBox>
#include <QShortcut>

namespace lamella {
namespace {

bool needsPlainKeys(const QWidget* widget) {
    return widget != nullptr &&
           (widget->testAttribute(Qt::WA_InputMethodEnabled) ||
            qobject_cast<const QAbstractSlider*>(widget) || qobject_cast<const QComboBox*>(widget) ||
            qobject_cast<const QAbstractButton*>(widget) || qobject_cast<const QAbstractItemView*>(widget));
}

} // namespace

QShortcut* addPlainKey(QWidget& owner, Qt::Key key, const std::function<void()>& action) {
    auto* shortcut = new QShortcut(key, &owner, &owner, action);
    QObject::connect(
        qApp, &QApplication::focusChanged, shortcut,
        [shortcut](const QWidget*, const QWidget* now) { shortcut->setEnabled(!needsPlainKeys(now)); });
    return shortcut;
}

void addSelectionKeys(QWidget& window, Selection& selection, const std::function<void()>& togglePlay) {
    const auto add = [&window](Qt::Key key, const std::function<void()>& action) {
        return addPlainKey(window, key, action);
    };
    const auto addPair = [&](Qt::Key back, Qt::Key forward, bool (Selection::*move)(int)) {
        add(back, [&selection, move] { (selection.*move)(-1); });
        add(forward, [&selection, move] { (selection.*move)(1); });
    };
    addPair(Qt::Key_Left, Qt::Key_Right, &Selection::moveToken);
    addPair(Qt::Key_Up, Qt::Key_Down, &Selection::moveStep);
    addPair(Qt::Key_PageUp, Qt::Key_PageDown, &Selection::moveLayer);
    addPair(Qt::Key_BracketLeft, Qt::Key_BracketRight, &Selection::moveHead);
    add(Qt::Key_Home, [&selection] { selection.setStep(Step::Embedding); });
    add(Qt::Key_End, [&selection] { selection.setStep(Step::Draw); });
    add(Qt::Key_F, [&selection] { selection.setFollows(!selection.follows()); })->setAutoRepeat(false);
    add(Qt::Key_Space, togglePlay)->setAutoRepeat(false);
}

} // namespace lamella
