#pragma once

#include <QAction>

#include <functional>

class QMenu;

namespace lamella {

/// Something that the window does, with its caption and keys. The menus and the list of keys all show these.
class Command : public QAction {
public:
    /// Its keys work anywhere in `window`, whenever it is available.
    Command(QWidget& window, const QString& caption, const QList<QKeySequence>& keys,
            const std::function<void()>& run, std::function<bool()> isAvailable = {});

    /// It is greyed out there if it is not available now.
    void addTo(QMenu& menu);

private:
    std::function<bool()> isAvailable_;
};

/// `usual`, which every desktop gets, and then this desktop's own keys for the same thing.
QList<QKeySequence> standardKeys(const char* usual, QKeySequence::StandardKey standard);

/// The window's commands, in the groups that its menus are made of.
struct Commands {
    using Group = QList<Command*>;
    Group chats;
    Group opening;
    Group exporting;
    Group leaving;
    Group undoing;
    Group clipboard;
    Group finding;
    Group messages;
    Group pages;
    Group panes;
    Group library;
    Group help;
    /// What can be done with the chat on show.
    std::function<void(QMenu&)> fillChatMenu;
};

} // namespace lamella
