#pragma once

#include "shell/commands.h"

#include <QList>
#include <QPointer>
#include <QWidget>

class QAbstractButton;
class QSplitter;
class QStackedWidget;

namespace lamella {

class BlockPage;
class ChatPane;
class EditBar;
class Guidance;
class GuideFrame;
class KeyboardFocus;
class LabPage;
class Library;
class LibraryPage;
class MemoryBar;
class MemoryPage;
class TextButton;
class TopBar;
class WhyPage;
struct Notice;
struct Workbench;

/// Lays out the panes, and connects each to the Workbench.
class MainWindow : public QWidget {
    Q_OBJECT

public:
    explicit MainWindow(Workbench& bench);

    ChatPane& chat() const { return *chat_; }
    WhyPage& why() const { return *why_; }
    LabPage& lab() const { return *lab_; }
    /// One for each page about the open model, with the page's file name for a picture as its object name.
    QList<QAbstractButton*> tabs() const;
    void showPage(const QString& name);
    void offerFirstSteps();
    /// In place of the remembered size, even if that filled the screen.
    void useSize(QSize size);
    /// Maximised, if the screen has no height to spare.
    void showWithinScreen();

protected:
    bool event(QEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    bool focusNextPrevChild(bool next) override;

private:
    void addPage(QWidget* page, const QString& name, const QString& caption);
    TextButton* tabOf(const QString& name) const;
    void connectModel();
    void connectLibrary();
    void connectGuidance();
    void present(const Notice& notice);
    void setChatShown(bool shown);

    // window_commands.cpp
    void addCommands();
    void addFileCommands();
    void addEditCommands();
    void addViewCommands();
    /// The Guide's scratch chat while that shows, and otherwise the user's.
    ChatPane& chatOnShow() const;
    ChatPane& bringUpChat();

    // window_layout.cpp
    void saveLayout() const;
    void restoreLayout();

    Workbench& bench_;
    Commands commands_;
    TopBar* topBar_;
    ChatPane* chat_;
    BlockPage* block_;
    WhyPage* why_;
    MemoryPage* memory_;
    MemoryBar* memoryBar_;
    LabPage* lab_;
    Library* library_;
    LibraryPage* libraryPage_;
    Guidance* guidance_;
    QStackedWidget* pages_;
    QSplitter* splitter_;
    GuideFrame* frame_ = nullptr;
    EditBar* editBar_ = nullptr;
    KeyboardFocus* focus_ = nullptr;
    QList<QAbstractButton*> tabs_;
    /// What the Edit menu acts on: the last widget to have the focus, other than the menu bar.
    QPointer<QWidget> edited_;
    /// The chat was unfolded only to show a model opening.
    bool foldsOnceOpen_ = false;
};

} // namespace lamella
