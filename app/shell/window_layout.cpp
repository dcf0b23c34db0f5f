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
    const bool hasPlace = restoreGeometry(settings.value("window/geometry").toByteArray());
    // The screen may be smaller than it was.
    const QRect room = screen()->availableGeometry();
    if (windowState() == Qt::WindowNoState) {
        resize(size().boundedTo(room.size()));
        if (hasPlace && !room.contains(geometry())) {
            move(std::max(room.left(), std::min(x(), room.right() + 1 - width())),
                 std::max(room.top(), std::min(y(), room.bottom() + 1 - height())));
        }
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

void MainWindow::useSize(QSize size) {
    setWindowState(Qt::WindowNoState);
    resize(size);
}

} // namespace lamella
