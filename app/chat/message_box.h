#pragma once

#include "engine/requests.h"
#include "widgets/card.h"

#include <optional>

class QPushButton;

namespace lamella {

class Conversation;
class GrowingText;
class Label;
class SettingsEditor;
class TextButton;

/// Where a message is typed, with Send or Stop, the settings and how full the context is.
class MessageBox : public Card {
    Q_OBJECT

public:
    explicit MessageBox(Conversation& conversation, QWidget* parent = nullptr);

    /// What was typed as a new message.
    QString draft() const;
    /// In front of whatever has been typed since.
    void restoreDraft(const QString& text);
    /// Leaves the draft as it is, unless the message is refused and joins it.
    void send(const QString& message);
    void setSampling(const Sampling& sampling);
    /// Holds the text of a message until it is sent on a new branch. The draft comes back afterwards.
    void edit(std::size_t message);
    void editSystemPrompt();
    void showActivity(const Activity& activity);
    void showState();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QWidget* buildEditRow();
    QString statusText() const;
    bool canSendDraft() const;
    void sendDraft();
    void endEdit();

    Conversation& conversation_;
    std::optional<std::size_t> edited_;
    bool isSending_ = false;
    QString setAside_;
    QWidget* editRow_;
    GrowingText* text_;
    SettingsEditor* editor_;
    TextButton* summary_;
    Label* status_;
    QPushButton* button_;
};

} // namespace lamella
