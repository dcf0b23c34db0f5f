#include "shell/main_window.h"

#include "chat/chat_heading.h"
#include "chat/chat_pane.h"
#include "chat/message_box.h"
#include "first_run/guidance.h"
#include "guide/guide_frame.h"
#include "library/library_page.h"
#include "library/open_dialogs.h"
#include "shell/help.h"
#include "shell/keyboard_focus.h"
#include "shell/top_bar.h"
#include "shell/workbench.h"
#include "why/edits/edit_bar.h"

#include <QAbstractButton>
#include <QActionGroup>
#include <QApplication>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMenuBar>
#include <QSplitter>
#include <QStackedWidget>

#include <algorithm>

// What MainWindow's menus and keys do.
namespace lamella {
namespace {

using StandardKey = QKeySequence::StandardKey;

template <typename Widget>
Widget* findUsable(const QWidget& root, const QString& nameEnd = {}) {
    for (Widget* widget : root.findChildren<Widget*>()) {
        if (widget->isVisible() && widget->isEnabled() &&
            widget->objectName().endsWith(nameEnd, Qt::CaseInsensitive)) {
            return widget;
        }
    }
    return nullptr;
}

void sendKeyTo(QWidget* widget, const QKeySequence& keys) {
    QKeyEvent press(QEvent::KeyPress, keys[0].key(), keys[0].keyboardModifiers());
    QCoreApplication::sendEvent(widget, &press);
}

} // namespace

ChatPane& MainWindow::chatOnShow() const {
    auto* shown = findUsable<ChatPane>(*frame_);
    return shown != nullptr ? *shown : *chat_;
}

ChatPane& MainWindow::bringUpChat() {
    if (!chatOnShow().isVisible()) {
        setChatShown(true);
    }
    return chatOnShow();
}

void MainWindow::addFileCommands() {
    const auto opening = [this](const QString& caption, const QList<QKeySequence>& keys, auto ask) {
        return new Command(*this, caption, keys, [this, ask] { ask(this, bench_.opener, {}); });
    };
    const auto exportButton = [this] { return findUsable<QAbstractButton>(*frame_, "export"); };
    commands_.chats = {new Command(*this, tr("&New chat"), standardKeys("Ctrl+N", StandardKey::New),
                                   [this] {
                                       setChatShown(true);
                                       chat_->startNewChat();
                                   }),
                       new Command(*this, tr("&Saved chats"), {QKeySequence("Ctrl+H")},
                                   [this] { bringUpChat().heading().listButton().toggle(); })};
    commands_.fillChatMenu = [this](QMenu& menu) { chatOnShow().heading().fillMenu(menu); };
    commands_.opening = {
        opening(tr("&Open a model’s file…"), standardKeys("Ctrl+O", StandardKey::Open), askForModelFile),
        opening(tr("Open a model’s &folder…"), {QKeySequence("Ctrl+Shift+O")}, askForModelFolder),
        opening(tr("Open &by name: Hugging Face or Ollama…"), {}, askForModelName)};
    commands_.exporting = {new Command(
        *this, tr("&Export this page…"), standardKeys("Ctrl+S", StandardKey::Save),
        [exportButton] { exportButton()->click(); }, [exportButton] { return exportButton() != nullptr; })};
    commands_.leaving = {
        new Command(*this, tr("Close the &window"), standardKeys("Ctrl+W", StandardKey::Close),
                    [this] { close(); }),
        new Command(*this, tr("&Quit"), standardKeys("Ctrl+Q", StandardKey::Quit), [this] { close(); })};
}

void MainWindow::addEditCommands() {
    connect(qApp, &QApplication::focusChanged, editBar_, [this](QWidget*, QWidget* now) {
        if (now != nullptr && now->window() == this && qobject_cast<QMenuBar*>(now) == nullptr) {
            edited_ = now;
        }
    });
    const auto isTyping = [this] { return edited_ && edited_->testAttribute(Qt::WA_InputMethodEnabled); };
    const auto hasText = [this, isTyping] {
        return isTyping() ||
               (edited_ && (edited_->inherits("QAbstractScrollArea") || edited_->inherits("QLabel")));
    };
    const auto undoing = [this, isTyping](const QString& caption, const QList<QKeySequence>& keys,
                                          void (EditBar::*act)(), bool (ActiveEdits::*can)() const) {
        return new Command(
            *this, caption, keys,
            [=, this] { isTyping() ? sendKeyTo(edited_, keys[0]) : (editBar_->*act)(); },
            [=, this] {
                return isTyping() || (splitter_->isVisible() && (bench_.conversation.edits().*can)());
            });
    };
    const auto forText = [this](const QString& caption, StandardKey key, const std::function<bool()>& can) {
        auto* command = new Command(
            *this, caption, {QKeySequence(key)}, [this, key] { sendKeyTo(edited_, key); }, can);
        // Each control reads these keys itself.
        command->setShortcutContext(Qt::WidgetShortcut);
        removeAction(command);
        return command;
    };
    commands_.undoing = {undoing(tr("&Undo"), standardKeys("Ctrl+Z", StandardKey::Undo), &EditBar::undo,
                                 &ActiveEdits::canUndo),
                         undoing(tr("&Redo"), standardKeys("Ctrl+Shift+Z", StandardKey::Redo), &EditBar::redo,
                                 &ActiveEdits::canRedo)};
    commands_.clipboard = {forText(tr("Cu&t"), StandardKey::Cut, isTyping),
                           forText(tr("&Copy"), StandardKey::Copy, hasText),
                           forText(tr("&Paste"), StandardKey::Paste, isTyping),
                           forText(tr("Select &all"), StandardKey::SelectAll, hasText)};
    commands_.finding = {
        new Command(*this, tr("&Find a chat or a model"), standardKeys("Ctrl+F", StandardKey::Find), [this] {
            if (!libraryPage_->isVisible()) {
                bringUpChat().heading().listButton().setChecked(true);
            }
            const QWidget& searched =
                libraryPage_->isVisible() ? static_cast<QWidget&>(*libraryPage_) : chatOnShow();
            if (auto* search = findUsable<QLineEdit>(searched)) {
                search->setFocus();
                search->selectAll();
            }
        })};

    const auto onChat = [this](const QString& caption, const char* keys,
                               const std::function<void(ChatPane&)>& act) {
        return new Command(
            *this, caption, {QKeySequence(keys)}, [this, act] { act(chatOnShow()); },
            [this] { return chatOnShow().isVisible() && chatOnShow().hasMessages(); });
    };
    commands_.messages = {
        new Command(*this, tr("Write a &message"), {QKeySequence("Ctrl+L")},
                    [this] { bringUpChat().messageBox().setFocus(); }),
        onChat(tr("&Edit the last question"), "Ctrl+E",
               [](ChatPane& chat) { chat.actOnLast(TurnAction::Edit, "user"); }),
        onChat(tr("&Write the last reply again"), "Ctrl+R",
               [](ChatPane& chat) { chat.actOnLast(TurnAction::Regenerate, "assistant"); }),
        onChat(tr("Previous &branch"), "Alt+Left", [](ChatPane& chat) { chat.moveBetweenBranches(-1); }),
        onChat(tr("&Next branch"), "Alt+Right", [](ChatPane& chat) { chat.moveBetweenBranches(1); })};
    new Command(*this, tr("Stop the reply, or leave the control"), {QKeySequence("Esc")},
                [this] { bench_.conversation.isReplying() ? bench_.conversation.stop() : setFocus(); });
}

void MainWindow::addViewCommands() {
    auto* pages = new QActionGroup(this);
    for (QAbstractButton* tab : std::as_const(tabs_)) {
        const QKeySequence keys(QString("Ctrl+%1").arg(commands_.pages.size() + 1));
        commands_.pages << new Command(*this, tab->text(), {keys}, [this, tab] {
            // Qt would hand the focus to some control of the next page, and the plain keys with it.
            if (frame_->isAncestorOf(focusWidget()) && !chat_->isAncestorOf(focusWidget())) {
                setFocus();
            }
            tab->click();
        });
        Command* page = commands_.pages.back();
        page->setCheckable(true);
        page->setChecked(tab->isChecked());
        page->setActionGroup(pages);
        connect(tab, &QAbstractButton::toggled, page, &QAction::setChecked);
    }
    const auto resizing = [this](const QString& caption, const char* keys, int pixels) {
        return new Command(
            *this, caption, {QKeySequence(keys)},
            [this, pixels] {
                splitter_->setSizes({chat_->width() + pixels, splitter_->widget(1)->width() - pixels});
            },
            [this] { return chat_->isVisible(); });
    };
    commands_.panes = {new Command(*this, tr("Fold or unfold the &chat"), {QKeySequence("Ctrl+B")},
                                   [this] { setChatShown(chat_->isHidden()); }),
                       resizing(tr("Wi&den the chat"), "Ctrl+]", 40),
                       resizing(tr("&Narrow the chat"), "Ctrl+[", -40),
                       new Command(*this, tr("&Full screen"), standardKeys("F11", StandardKey::FullScreen),
                                   [this] { setWindowState(windowState() ^ Qt::WindowFullScreen); })};
    connect(topBar_, &TopBar::foldClicked, commands_.panes.constFirst(), &QAction::trigger);
    for (const bool isForward : {true, false}) {
        new Command(*this, isForward ? tr("Go to the next pane") : tr("Go to the previous pane"),
                    {QKeySequence(isForward ? "F6" : "Shift+F6")}, [this, isForward] {
                        focus_->moveToNextPane(
                            {topBar_, chat_, splitter_->isVisible() ? splitter_->widget(1) : frame_},
                            isForward);
                    });
    }
    new Command(*this, tr("Open the menu bar"), {QKeySequence("F10")}, [this] {
        setAttribute(Qt::WA_KeyboardFocusChange);
        auto* bar = findChild<QMenuBar*>();
        bar->setActiveAction(bar->actions().constFirst());
    });
}

void MainWindow::addCommands() {
    addFileCommands();
    addEditCommands();
    addViewCommands();
    const auto showCard = [this] {
        showPage("library");
        libraryPage_->showOpenModel();
    };
    commands_.library = {
        new Command(*this, tr("&Library: find or download a model"), {}, [this] { showPage("library"); }),
        new Command(*this, tr("This model’s &card"), {}, showCard,
                    [this] { return bench_.opener.current().has_value(); })};
    commands_.help = {new Command(*this, tr("Take the &tour"), {}, [this] { guidance_->startTour(); }),
                      new Command(*this, tr("&Keys"), standardKeys("F1", StandardKey::HelpContents),
                                  [this] { showKeys(this, *commands_.pages.constFirst()); }),
                      new Command(*this, tr("&About Lamella"), {}, [this] { showAbout(this); })};
}

} // namespace lamella
