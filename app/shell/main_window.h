#pragma once

#include <QList>
#include <QWidget>

class QAbstractButton;
class QSplitter;
class QStackedWidget;

namespace lamella {

class BlockPage;
class ChatPane;
class MemoryBar;
class MemoryPage;
class TopBar;
struct Notice;
struct Workbench;

/// Lays out the panes, and connects each to the Workbench.
class MainWindow : public QWidget {
    Q_OBJECT

public:
    explicit MainWindow(Workbench& bench);

    ChatPane& chat() const { return *chat_; }
    /// One for each page, with the page's file name for a picture as its object name.
    const QList<QAbstractButton*>& tabs() const { return tabs_; }

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    void addPage(QWidget* page, const QString& name, const QString& caption);
    void connectModel();
    void addWindowKeys();
    void present(const Notice& notice);
    void setChatShown(bool shown);

    Workbench& bench_;
    TopBar* topBar_;
    ChatPane* chat_;
    BlockPage* block_;
    MemoryPage* memory_;
    MemoryBar* memoryBar_;
    QStackedWidget* pages_;
    QSplitter* splitter_;
    QList<QAbstractButton*> tabs_;
};

} // namespace lamella
