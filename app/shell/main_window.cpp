#include "shell/main_window.h"

#include "block/block_page.h"
#include "chat/chat_pane.h"
#include "chat/message_box.h"
#include "chat/notice_card.h"
#include "chat/transcript_view.h"
#include "first_run/guidance.h"
#include "guide/guide_frame.h"
#include "guide/guide_page.h"
#include "lab/lab_page.h"
#include "lab/needle_tool.h"
#include "library/drop_zone.h"
#include "library/library_page.h"
#include "memory/memory_bar.h"
#include "memory/memory_page.h"
#include "shell/icons.h"
#include "shell/keyboard_focus.h"
#include "shell/keys.h"
#include "shell/launch.h"
#include "shell/text_button.h"
#include "shell/theme_choice.h"
#include "shell/top_bar.h"
#include "shell/wiring.h"
#include "shell/workbench.h"
#include "tools/tool_page.h"
#include "why/edits/edit_bar.h"
#include "why/why_page.h"
#include "widgets/figures.h"
#include "widgets/screen_reader.h"

#include <QAbstractButton>
#include <QEvent>
#include <QSettings>
#include <QSplitter>
#include <QStackedWidget>
#include <QVBoxLayout>

#include <utility>

namespace lamella {

MainWindow::MainWindow(Workbench& bench)
    : bench_(bench), topBar_(new TopBar(bench, commands_)), chat_(new ChatPane(bench)),
      block_(new BlockPage(bench.selection)), why_(new WhyPage(bench)), memory_(new MemoryPage),
      memoryBar_(new MemoryBar), lab_(new LabPage(bench)),
      library_(new Library(bench.opener, bench.shelf, this)),
      libraryPage_(new LibraryPage(*library_, bench.opener)),
      guidance_(new Guidance(bench, *library_, *this)), pages_(new QStackedWidget), splitter_(new QSplitter) {
    setWindowTitle("Lamella");
    setWindowIcon(applicationIcon());
    // A click on anything that takes no keys hands them back to the selection.
    setFocusPolicy(Qt::ClickFocus);
    addPage(block_, "block", tr("Block"));
    addPage(why_, "why", tr("Why"));
    addPage(memory_, "memory", tr("Memory"));
    addPage(lab_, "lab", tr("Lab"));
    addPage(libraryPage_, "library", tr("Library"));
    auto* guide = new GuidePage;
    addPage(guide, "guide", tr("Guide"));
    frame_ = new GuideFrame(splitter_, *guide);
    auto* right = new QWidget;
    auto* column = new QVBoxLayout(right);
    column->setContentsMargins({});
    column->setSpacing(0);
    editBar_ = new EditBar(bench.conversation);
    connect(editBar_, &EditBar::comparisonWanted, this, [this] {
        showPage("why");
        why_->tools().showTool("edits");
    });
    column->addWidget(editBar_);
    column->addWidget(pages_, 1);
    column->addWidget(guidance_);

    constexpr int chatWidth = 348;
    splitter_->addWidget(chat_);
    splitter_->addWidget(right);
    splitter_->setHandleWidth(1);
    splitter_->setChildrenCollapsible(false);
    splitter_->setStretchFactor(1, 1);
    splitter_->setSizes({chatWidth, 1});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(topBar_);
    layout->addWidget(frame_, 1);
    layout->addWidget(memoryBar_);

    connect(topBar_, &TopBar::pageChosen, pages_, &QStackedWidget::setCurrentIndex);
    connect(topBar_, &TopBar::pageChosen, frame_, &GuideFrame::closeLesson);
    connect(frame_, &GuideFrame::noticed, this, &MainWindow::present);
    connect(&lab_->needle(), &NeedleTool::pageWanted, this, &MainWindow::showPage);
    connectModel();
    connectLibrary();
    connectGuidance();
    connectBlockPage(*block_, bench);
    connectWhyPage(*why_, *block_, [this] { showPage("block"); });
    connectMemoryPage(*memory_, *memoryBar_, bench);
    focus_ = new KeyboardFocus(*this, *right);
    new SpokenTooltips(this);
    addCommands();
    addSelectionKeys(*splitter_, bench.selection, [this] {
        if (block_->isVisible()) {
            block_->togglePlay();
        }
    });

    restoreLayout();
    chat_->messageBox().restoreDraft(bench.settings.value("chat/draft").toString());
    chat_->isHidden() ? setFocus() : chat_->messageBox().setFocus();
}

void MainWindow::offerFirstSteps() {
    guidance_->offerFirstSteps();
}

bool MainWindow::event(QEvent* event) {
    if (event->type() == QEvent::ThemeChange) {
        // Queued, so that Qt has taken the desktop's new palette.
        QMetaObject::invokeMethod(this, followSystemTheme, Qt::QueuedConnection);
    }
    return QWidget::event(event);
}

void MainWindow::closeEvent(QCloseEvent* /*event*/) {
    saveLayout();
    bench_.settings.setValue("chat/draft", chat_->messageBox().draft());
}

bool MainWindow::focusNextPrevChild(bool next) {
    // Qt also asks when the focused widget hides. With no key in use, the selection takes the keys back.
    keysAreInUse(this) ? focus_->moveToNextStop(next) : setFocus();
    return true;
}

void MainWindow::addPage(QWidget* page, const QString& name, const QString& caption) {
    pages_->addWidget(page);
    tabs_.append(topBar_->addPage(caption));
    tabs_.back()->setObjectName(name);
}

TextButton* MainWindow::tabOf(const QString& name) const {
    return dynamic_cast<TextButton*>(topBar_->findChild<QAbstractButton*>(name));
}

QList<QAbstractButton*> MainWindow::tabs() const {
    return tabs_.first(tabs_.indexOf(tabOf("library")));
}

void MainWindow::showPage(const QString& name) {
    tabOf(name)->click();
}

void MainWindow::connectModel() {
    ModelOpener* opener = &bench_.opener;
    connect(opener, &ModelOpener::openingChanged, this, [this, opener] {
        if (opener->isOpening()) {
            const bool wasFolded = chat_->isHidden() || foldsOnceOpen_;
            setChatShown(true);
            foldsOnceOpen_ = wasFolded;
            chat_->notices().hide();
            chat_->work().present({.choices = {{tr("Cancel"), [opener] { opener->cancel(); }}}});
        } else {
            chat_->work().hide();
            if (std::exchange(foldsOnceOpen_, false)) {
                chat_->hide();
            }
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

void MainWindow::connectLibrary() {
    ModelOpener* opener = &bench_.opener;
    connect(library_, &Library::noticed, this, &MainWindow::present);
    auto* drops = new DropZone(*this);
    connect(drops, &DropZone::modelDropped, opener, [opener](const QString& name) { opener->open(name); });
    connect(drops, &DropZone::chatDropped, &bench_.conversation, &Conversation::import);
    const auto showDownloads = [opener, tab = tabOf("library")] {
        const std::optional<double> fraction = opener->downloads().runningFraction();
        tab->setProgress(fraction);
        tab->setToolTip(fraction ? tr("Downloading: %1").arg(percentText(*fraction)) : QString());
    };
    connect(&opener->downloads(), &Downloads::changed, this, showDownloads);
    connect(&opener->downloads(), &Downloads::listChanged, this, showDownloads);
}

void MainWindow::connectGuidance() {
    connect(pages_, &QStackedWidget::currentChanged, guidance_,
            [this] { guidance_->setFirstStepsHidden(pages_->currentIndex() >= tabs().size()); });
    // The Library and the Guide show nothing of a token.
    connect(&chat_->transcriptView(), &TranscriptView::tokenClicked, this, [this] {
        if (pages_->currentIndex() >= tabs().size()) {
            showPage("block");
        }
    });
    connect(guidance_, &Guidance::pageWanted, this, [this](const QString& name) {
        showPage(name);
        if (pages_->currentWidget() == memory_) {
            memory_->showOpenModel();
        }
    });
    connect(guidance_, &Guidance::libraryWanted, this, [this] {
        showPage("library");
        libraryPage_->showShelf(Shelf::Recommended);
    });
    connect(guidance_, &Guidance::tourStarted, this, [this] {
        setChatShown(true);
        sendExample(*this, bench_);
        block_->selectMostTellingHead();
    });
}

void MainWindow::present(const Notice& notice) {
    setChatShown(true);
    chat_->notices().present(notice);
}

void MainWindow::setChatShown(bool shown) {
    frame_->closeLesson();
    foldsOnceOpen_ = false;
    if (!shown) {
        saveLayout();
        setFocus();
    }
    chat_->setVisible(shown);
}

} // namespace lamella
