#pragma once

#include "engine/requests.h"
#include "widgets/card.h"

class QPushButton;

namespace lamella {

class Conversation;
class GrowingText;
class Label;
class SamplingEditor;
class TextButton;

/// Where a message is typed, with Send or Stop, the sampling and how full the context is.
class MessageBox : public Card {
    Q_OBJECT

public:
    explicit MessageBox(Conversation& conversation, QWidget* parent = nullptr);

    QString draft() const;
    /// In front of whatever has been typed since.
    void restoreDraft(const QString& text);
    /// Leaves the draft as it is.
    void send(const QString& message);
    void setSampling(const Sampling& sampling);
    void showActivity(const Activity& activity);
    void showState();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    bool canSendDraft() const;
    void sendDraft();
    void followModel();

    Conversation& conversation_;
    std::shared_ptr<const Model> model_;
    GrowingText* text_;
    SamplingEditor* editor_;
    TextButton* summary_;
    Label* status_;
    QPushButton* button_;
};

} // namespace lamella
