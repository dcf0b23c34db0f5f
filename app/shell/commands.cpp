#include "shell/commands.h"

#include <QMenu>

#include <utility>

namespace lamella {

Command::Command(QWidget& window, const QString& caption, const QList<QKeySequence>& keys,
                 const std::function<void()>& run, std::function<bool()> isAvailable)
    : QAction(caption, &window), isAvailable_(std::move(isAvailable)) {
    setShortcuts(keys);
    setAutoRepeat(false);
    window.addAction(this);
    connect(this, &QAction::triggered, this, [this, run] {
        if (!isAvailable_ || isAvailable_()) {
            run();
        }
    });
}

void Command::addTo(QMenu& menu) {
    menu.addAction(this);
    setEnabled(!isAvailable_ || isAvailable_());
    // Nothing tells it of a change, so it is disabled only while it is seen.
    connect(
        &menu, &QMenu::aboutToHide, this, [this] { setEnabled(true); }, Qt::SingleShotConnection);
}

QList<QKeySequence> standardKeys(const char* usual, QKeySequence::StandardKey standard) {
    QList<QKeySequence> keys = QKeySequence::keyBindings(standard);
    keys.removeAll(QKeySequence(usual));
    keys.prepend(QKeySequence(usual));
    return keys;
}

} // namespace lamella
