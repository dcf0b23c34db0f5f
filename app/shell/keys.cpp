#include "shell/keys.h"

#include "shell/selection.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QAbstractSlider>
#include <QApplication>
#include <QComboBox>
#include <QMenuBar>
#include <QShortcut>

namespace lamella {
namespace {

bool needsPlainKeys(const QWidget* widget) {
    return widget != nullptr &&
           (widget->testAttribute(Qt::WA_InputMethodEnabled) ||
            qobject_cast<const QAbstractSlider*>(widget) || qobject_cast<const QComboBox*>(widget) ||
            qobject_cast<const QAbstractButton*>(widget) || qobject_cast<const QAbstractItemView*>(widget) ||
            qobject_cast<const QMenuBar*>(widget));
}

} // namespace

QShortcut* addPlainKey(QWidget& owner, Qt::Key key, const QString& purpose,
                       const std::function<void()>& action) {
    auto* shortcut = new QShortcut(key, &owner, &owner, action);
    shortcut->setWhatsThis(purpose);
    QObject::connect(
        qApp, &QApplication::focusChanged, shortcut,
        [shortcut](const QWidget*, const QWidget* now) { shortcut->setEnabled(!needsPlainKeys(now)); });
    return shortcut;
}

void addSelectionKeys(QWidget& window, Selection& selection, const std::function<void()>& togglePlay) {
    const auto addPair = [&](Qt::Key back, Qt::Key forward, const QString& purpose,
                             bool (Selection::*move)(int)) {
        addPlainKey(window, back, purpose, [&selection, move] { (selection.*move)(-1); });
        addPlainKey(window, forward, purpose, [&selection, move] { (selection.*move)(1); });
    };
    addPair(Qt::Key_Left, Qt::Key_Right, QObject::tr("The token before or after"), &Selection::moveToken);
    addPair(Qt::Key_Up, Qt::Key_Down, QObject::tr("The step before or after"), &Selection::moveStep);
    addPair(Qt::Key_PageUp, Qt::Key_PageDown, QObject::tr("The layer before or after"),
            &Selection::moveLayer);
    addPair(Qt::Key_BracketLeft, Qt::Key_BracketRight, QObject::tr("The head before or after"),
            &Selection::moveHead);
    const QString ends = QObject::tr("The embedding, or the draw");
    addPlainKey(window, Qt::Key_Home, ends, [&selection] { selection.setStep(Step::Embedding); });
    addPlainKey(window, Qt::Key_End, ends, [&selection] { selection.setStep(Step::Draw); });
    addPlainKey(window, Qt::Key_F, QObject::tr("Follow the model as it writes"), [&selection] {
        selection.setFollows(!selection.follows());
    })->setAutoRepeat(false);
    addPlainKey(window, Qt::Key_Space, QObject::tr("Play or pause the steps"), togglePlay)
        ->setAutoRepeat(false);
}

} // namespace lamella
