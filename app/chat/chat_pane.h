#pragma once

#include "chat/notice.h"
#include "chat/turn_controls.h"

#include <QWidget>

namespace lamella {

class AlternativesCard;
class ChatHeading;
class ChatList;
class Conversation;
class Inspector;
class MessageBox;
class NoticeCard;
class Selection;
class TintRow;
class TranscriptView;
class Welcome;
struct Workbench;

/// The left of the window: the conversation, where tokens are chosen, and every message for the user.
class ChatPane : public QWidget {
    Q_OBJECT

public:
    explicit ChatPane(Workbench& bench, QWidget* parent = nullptr);

    MessageBox& messageBox() const { return *messageBox_; }
    TranscriptView& transcriptView() const { return *transcriptView_; }
    NoticeCard& notices() const { return *notices_; }
    NoticeCard& work() const { return *work_; }
    ChatHeading& heading() const { return *heading_; }

    bool hasMessages() const;
    void startNewChat();
    void actOnLast(TurnAction action, const std::string& role);
    void moveBetweenBranches(int step);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void connectParts();
    void act(TurnAction action, std::optional<std::size_t> message);
    void followChat();
    void followTint();
    void followInspection();
    void announceReply();
    void showParts();

    Conversation& conversation_;
    Inspector& inspector_;
    Selection& selection_;
    std::shared_ptr<const Model> model_;
    ChatHeading* heading_;
    ChatList* list_;
    Welcome* welcome_;
    TranscriptView* transcriptView_;
    AlternativesCard* alternatives_;
    TintRow* tintRow_;
    NoticeCard* notices_;
    NoticeCard* work_;
    MessageBox* messageBox_;
};

} // namespace lamella
