#pragma once

#include "chat/chat_store.h"

#include <QWidget>

class QLineEdit;
class QListWidget;

namespace lamella {

class Conversation;
class Label;

/// The saved chats, the latest first, with a search through their titles, models and every message.
class ChatList : public QWidget {
    Q_OBJECT

public:
    explicit ChatList(Conversation& conversation, QWidget* parent = nullptr);

signals:
    /// A chat was opened, or the list was left.
    void finished();

protected:
    void showEvent(QShowEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void filter();
    bool handleKey(QObject* watched, int key);
    void click(QPoint point);
    void open(int row);
    void rename(int row);
    void remove(int row);

    Conversation& conversation_;
    std::vector<ChatSummary> chats_;
    QLineEdit* search_;
    QListWidget* rows_;
    Label* nothing_;
};

} // namespace lamella
