#include "shell/main_window.h"

#include "block/block_page.h"
#include "chat/chat_pane.h"
#include "chat/message_box.h"
#include "chat/notice_card.h"
#include "memory/memory_bar.h"
#include "memory/memory_page.h"
#include "shell/help.h"
#include "shell/icons.h"
#include "shell/keys.h"
#include "shell/top_bar.h"
#include "shell/wiring.h"
#include "shell/workbench.h"

#include <QAbstractButton>
#include <QScreen>
#include <QSettings>
#include <QShortcut>
#include <QSplitter>
#include <QStackedWidget>
#include <QVBoxLayout>

namespace lamella {

MainWindow::MainWindow(Workbench& bench)
    : bench_(bench), topBar_(new TopBar(bench.opener, bench.conversation, bench.settings)),
      chat_(new ChatPane(bench.conversation, bench.inspector, bench.selection, bench.settings)),
      block_(new BlockPage(bench.selection)), memory_(new MemoryPage), memoryBar_(new MemoryBar),
      pages_(new QStackedWidget), splitter_(new QSplitter) {
    setWindowTitle("Lamella");
    setWindowIcon(applicationIcon());
    // A click on anything that takes no keys hands them back to the selection.
    setFocusPolicy(Qt::ClickFocus);
    addPage(block_, "block", tr("Block"));
    addPage(memory_, "memory", tr("Memory"));

    constexpr int chatWidth = 348;
    splitter_->addWidget(chat_);
    splitter_->addWidget(pages_);
    splitter_->setHandleWidth(1);
    splitter_->setChildrenCollapsible(false);
    splitter_->setStretchFactor(1, 1);
    splitter_->setSizes({chatWidth, 1});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(topBar_);
    layout->addWidget(splitter_, 1);
    layout->addWidget(memoryBar_);

    connect(topBar_, &TopBar::pageChosen, pages_, &QStackedWidget::setCurrentIndex);
    connect(topBar_, &TopBar::foldClicked, this, [this] { setChatShown(chat_->isHidden()); });
    connectModel();
    connectBlockPage(*block_, bench);
    connectMemoryPage(*memory_, *memoryBar_, bench);
    addWindowKeys();
    addSelectionKeys(*this, bench.selection, [this] {
        if (block_->isVisible()) {
            block_->togglePlay();
        }
    });

    resize(QSize(1440, 900).boundedTo(screen()->availableSize()));
    restoreGeometry(bench.settings.value("window/geometry").toByteArray());
    splitter_->restoreState(bench.settings.value("window/split").toByteArray());
    chat_->messageBox().restoreDraft(bench.settings.value("chat/draft").toString());
    chat_->messageBox().setFocus();
}

void MainWindow::closeEvent(QCloseEvent* /*event*/) {
    bench_.settings.setValue("window/geometry", saveGeometry());
    bench_.settings.setValue("chat/draft", chat_->messageBox().draft());
    if (!chat_->isHidden()) {
        bench_.settings.setValue("window/split", splitter_->saveState());
    }
}

void MainWindow::addPage(QWidget* page, const QString& name, const QString& caption) {
    pages_->addWidget(page);
    tabs_.append(topBar_->addPage(caption));
    tabs_.back()->setObjectName(name);
    new QShortcut(QKeySequence(QString("Ctrl+%1").arg(tabs_.size())), this, tabs_.back(),
                  &QAbstractButton::click);
}

void MainWindow::connectModel() {
    ModelOpener* opener = &bench_.opener;
    connect(opener, &ModelOpener::openingChanged, this, [this, opener] {
        if (opener->isOpening()) {
            setChatShown(true);
            chat_->notices().hide();
            chat_->work().present({.choices = {{tr("Cancel"), [opener] { opener->cancel(); }}}});
        } else {
            chat_->work().hide();
        }
    });
    connect(opener, &ModelOpener::progressed, &chat_->work(), &NoticeCard::setProgress);
    connect(opener, &ModelOpener::noticed, this, &MainWindow::present);

    connect(&bench_.inspector, &Inspector::noticed, this, &MainWindow::present);

    const Conversation* conversation = &bench_.conversation;
    connect(conversation, &Conversation::noticed, this, &MainWindow::present);
    connect(conversation, &Conversation::modelWanted, this,
            [opener](const QString& name) { opener->open(name); });
    connect(conversation, &Conversation::contextWanted, this, [opener](std::uint32_t context) {
        opener->change([context](SessionOptions& options) { options.context = context; });
    });
}

void MainWindow::addWindowKeys() {
    const auto add = [this](const char* keys, const std::function<void()>& action) {
        new QShortcut(QKeySequence(keys), this, this, action);
    };
    add("Ctrl+N", [this] { bench_.conversation.startNew(); });
    add("Ctrl+B", [this] { setChatShown(chat_->isHidden()); });
    add("Ctrl+Q", [this] { close(); });
    add("F1", [this] { showKeys(this); });
    add("Esc", [this] { bench_.conversation.isReplying() ? bench_.conversation.stop() : setFocus(); });
    add("Ctrl+L", [this] {
        setChatShown(true);
        chat_->messageBox().setFocus();
    });
}

void MainWindow::present(const Notice& notice) {
    setChatShown(true);
    chat_->notices().present(notice);
}

void MainWindow::setChatShown(bool shown) {
    if (!shown) {
        setFocus();
    }
    chat_->setVisible(shown);
}

} // namespace lamella
