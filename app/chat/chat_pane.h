#pragma once

#include "chat/cells.h"
#include "chat/notice.h"

#include <QWidget>

class QSettings;
class QToolButton;

namespace lamella {

class AlternativesCard;
class Conversation;
class Inspector;
class Label;
class MessageBox;
class NoticeCard;
class Selection;
class TranscriptView;
class Welcome;

/// The left of the window: the conversation, where tokens are chosen, and every message for the user.
class ChatPane : public QWidget {
    Q_OBJECT

public:
    ChatPane(Conversation& conversation, Inspector& inspector, Selection& selection, QSettings& settings,
             QWidget* parent = nullptr);

    MessageBox& messageBox() const { return *messageBox_; }
    TranscriptView& transcriptView() const { return *transcriptView_; }
    NoticeCard& notices() const { return *notices_; }
    NoticeCard& work() const { return *work_; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QLayout* buildHeading();
    QWidget* buildTintRow();
    void followTranscript();
    void followInspection();
    void followSelection();

    Conversation& conversation_;
    Inspector& inspector_;
    Selection& selection_;
    QSettings& settings_;
    std::shared_ptr<const Model> model_;
    Label* title_;
    Label* tintCaption_;
    QToolButton* newChat_;
    Welcome* welcome_;
    TranscriptView* transcriptView_;
    AlternativesCard* alternatives_;
    QWidget* tintRow_;
    NoticeCard* notices_;
    NoticeCard* work_;
    MessageBox* messageBox_;
};

} // namespace lamella
