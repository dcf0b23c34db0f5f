#pragma once

#include <QList>
#include <QWidget>

class QAbstractButton;
class QSplitter;
class QStackedWidget;

namespace lamella {

class BlockPage;
class ChatPane;
class Guidance;
class GuideFrame;
class LabPage;
class Library;
class LibraryPage;
class MemoryBar;
class MemoryPage;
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

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    void addPage(QWidget* page, const QString& name, const QString& caption);
    QAbstractButton* tabOf(const QString& name) const;
    void connectModel();
    void connectLibrary();
    void connectGuidance();
    void addWindowKeys();
    void present(const Notice& notice);
    void setChatShown(bool shown);

    Workbench& bench_;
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
    QList<QAbstractButton*> tabs_;
};

} // namespace lamella
