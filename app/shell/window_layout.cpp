#include "shell/main_window.h"

#include "chat/chat_pane.h"
#include "shell/workbench.h"

#include <QAbstractButton>
#include <QRegularExpression>
#include <QScreen>
#include <QSettings>
#include <QSplitter>
#include <QStackedWidget>

#include <algorithm>

// What MainWindow remembers of its layout.
namespace lamella {
namespace {

QList<QAbstractButton*> toolTabsIn(const QWidget& pages) {
    return pages.findChildren<QAbstractButton*>(QRegularExpression("Tab$"));
}

/// Moves it no further than it must. One that is too large keeps its top left corner in view.
void moveOntoScreen(QWidget& window) {
    const QRect room = window.screen()->availableGeometry();
    // Only a restored window has a place. The desktop chooses one for any other.
    if (window.testAttribute(Qt::WA_Moved) && !room.contains(window.geometry())) {
        window.move(std::max(room.left(), std::min(window.x(), room.right() + 1 - window.width())),
                    std::max(room.top(), std::min(window.y(), room.bottom() + 1 - window.height())));
    }
}

} // namespace

void MainWindow::saveLayout() const {
    QSettings& settings = bench_.settings;
    settings.setValue("window/geometry", saveGeometry());
    if (!chat_->isHidden()) {
        settings.setValue("window/split", splitter_->saveState());
    }
    settings.setValue("window/chatFolded", chat_->isHidden() || foldsOnceOpen_);
    settings.setValue("window/page", tabs_[pages_->currentIndex()]->objectName());
    QStringList chosen;
    for (const QAbstractButton* tab : toolTabsIn(*pages_)) {
        if (tab->isChecked()) {
            chosen << tab->objectName();
        }
    }
    settings.setValue("window/tabs", chosen);
}

void MainWindow::restoreLayout() {
    const QSettings& settings = bench_.settings;
    resize(1440, 900);
    restoreGeometry(settings.value("window/geometry").toByteArray());
    // The screen may be smaller than it was.
    if (windowState() == Qt::WindowNoState) {
        useSize(size().boundedTo(screen()->availableSize()));
    }
    splitter_->restoreState(settings.value("window/split").toByteArray());
    const QStringList chosen = settings.value("window/tabs").toStringList();
    for (QAbstractButton* tab : toolTabsIn(*pages_) + tabs_) {
        if (chosen.contains(tab->objectName()) ||
            tab->objectName() == settings.value("window/page").toString()) {
            tab->click();
        }
    }
    if (settings.value("window/chatFolded").toBool()) {
        chat_->hide();
    }
}

void MainWindow::showWithinScreen() {
    // Only the desktop knows how much room its title bar takes.
    const bool isCramped =
        windowState() == Qt::WindowNoState && height() >= screen()->availableSize().height();
    isCramped ? showMaximized() : show();
}

void MainWindow::useSize(QSize size) {
    setWindowState(Qt::WindowNoState);
    resize(size);
    moveOntoScreen(*this);
}

} // namespace lamella
