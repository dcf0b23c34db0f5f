#pragma once

#include "chat/cells.h"

#include <QWidget>

class QAbstractButton;
class QMenu;
class QSettings;

namespace lamella {

class Conversation;

/// The chat's title, which opens the list of chats, the choice of view, and the chat's menu.
class ChatHeading : public QWidget {
    Q_OBJECT

public:
    ChatHeading(Conversation& conversation, QSettings& settings, QWidget* parent = nullptr);

    ChatView view() const { return view_; }
    /// It is checked while the list is open.
    QAbstractButton& listButton() const { return *title_; }
    void fillMenu(QMenu& menu);

signals:
    void viewChosen(lamella::ChatView view);
    void systemPromptWanted();
    void newChatWanted();

private:
    void showTitle();

    Conversation& conversation_;
    QAbstractButton* title_;
    ChatView view_ = ChatView::Text;
};

} // namespace lamella
