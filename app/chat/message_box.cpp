#include "chat/message_box.h"

#include "chat/conversation.h"
#include "chat/growing_text.h"
#include "chat/settings_editor.h"
#include "shell/text_button.h"
#include "shell/theme.h"
#include "widgets/figures.h"
#include "widgets/label.h"

#include <QBoxLayout>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QPushButton>
#include <QScopedValueRollback>

#include <utility>

namespace lamella {

MessageBox::MessageBox(Conversation& conversation, QWidget* parent)
    : Card(parent, Surface::Field), conversation_(conversation), editRow_(buildEditRow()),
      text_(new GrowingText(8, false)), editor_(new SettingsEditor(conversation, this)),
      summary_(new TextButton({}, 11)), status_(new Label({}, Label::Role::Quiet)), button_(new QPushButton) {
    text_->setObjectName("message");
    text_->setAccessibleName(tr("Message"));
    text_->setPlaceholderText(tr("Message…"));
    text_->installEventFilter(this);
    // In this order, or the proxy would take the policy too, and Tab would pass it by.
    setFocusPolicy(Qt::ClickFocus);
    setFocusProxy(text_);
    summary_->setObjectName("sampling");
    summary_->setToolTip(tr("System prompt and sampling"));
    summary_->setOpensMenu(true);
    status_->setObjectName("contextUse");
    status_->setFont(textFont(11));
    status_->setElided(true);
    button_->setObjectName("send");
    button_->setProperty("primary", true);
    button_->setFixedWidth(58);

    auto* foot = new QHBoxLayout;
    foot->addWidget(summary_);
    foot->addWidget(status_, 1);
    foot->addWidget(button_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(13, 11, 8, 8);
    layout->addWidget(editRow_);
    layout->addWidget(text_);
    layout->addLayout(foot);

    connect(button_, &QPushButton::clicked, this,
            [this] { conversation_.isReplying() ? conversation_.stop() : sendDraft(); });
    connect(summary_, &TextButton::clicked, this, [this] { editor_->showAbove(*this); });
    connect(text_, &QTextEdit::textChanged, this, &MessageBox::showState);
    connect(&conversation, &Conversation::shownChanged, this, &MessageBox::showState);
    connect(&conversation, &Conversation::recordChanged, this, &MessageBox::showState);
    connect(&conversation, &Conversation::replyingChanged, this, &MessageBox::showState);
    connect(&conversation, &Conversation::progressed, this, &MessageBox::showActivity);
    connect(&conversation, &Conversation::resendWanted, this, &MessageBox::sendDraft);
    connect(&conversation, &Conversation::aboutToReplace, this, [this] {
        // The message being edited may no longer be on show. What was typed stays, as a new one.
        if (edited_ && !isSending_) {
            const QString typed = text_->text();
            endEdit();
            restoreDraft(typed);
        }
    });
    showState();
}

QWidget* MessageBox::buildEditRow() {
    auto* row = new QWidget;
    auto* caption = new Label(tr("Editing. The original stays on its branch."), Label::Role::Quiet);
    caption->setFont(textFont(11));
    caption->setElided(true);
    auto* cancel = new TextButton(tr("Cancel"), 11);
    cancel->setObjectName("cancelEdit");
    connect(cancel, &TextButton::clicked, this, [this] { endEdit(); });
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins(0, 0, 4, 0);
    layout->addWidget(caption, 1);
    layout->addWidget(cancel);
    row->hide();
    return row;
}

QString MessageBox::draft() const {
    return edited_ ? setAside_ : text_->text();
}

void MessageBox::restoreDraft(const QString& text) {
    text_->setPlainText(text_->text().isEmpty() ? text : text + '\n' + text_->text());
    text_->moveCursor(QTextCursor::End);
}

void MessageBox::send(const QString& message) {
    if (conversation_.canWrite() && !conversation_.send(message)) {
        restoreDraft(message);
    }
}

void MessageBox::setSampling(const Sampling& sampling) {
    ChatSettings settings = conversation_.record().settings;
    settings.sampling = sampling;
    conversation_.setSettings(settings);
}

void MessageBox::edit(std::size_t message) {
    setAside_ = draft();
    edited_ = message;
    editRow_->show();
    text_->clear();
    restoreDraft(QString::fromStdString(conversation_.shown()->messages[message].content));
    setFocus();
}

void MessageBox::editSystemPrompt() {
    editor_->showAbove(*this);
    editor_->focusSystemPrompt();
}

void MessageBox::endEdit() {
    edited_.reset();
    editRow_->hide();
    text_->clear();
    restoreDraft(std::exchange(setAside_, {}));
}

void MessageBox::showActivity(const Activity& activity) {
    if (activity.stage != Activity::Stage::Reading) {
        status_->setText(tr("Loading the model…"));
    } else if (activity.done < activity.total && activity.total > 1) {
        status_->setText(tr("Reading %1 of %2").arg(countText(activity.done), countText(activity.total)));
    }
}

void MessageBox::showState() {
    const ChatRecord& record = conversation_.record();
    const float temperature = record.settings.sampling.temperature;
    button_->setText(conversation_.isReplying() ? tr("Stop") : tr("Send"));
    button_->setEnabled(conversation_.isReplying() || canSendDraft());
    summary_->setVisible(conversation_.isLive());
    summary_->setText(temperature == 0 ? tr("Greedy") : tr("Temp. %1").arg(temperature));
    text_->setPlaceholderText(record.isCompletion ? tr("Text to continue…") : tr("Message…"));
    status_->setText(statusText());
}

QString MessageBox::statusText() const {
    if (!conversation_.isLive()) {
        return conversation_.transcript() ? tr("This chat's model is not open") : tr("No model is open");
    }
    // The first pass may take seconds, and reports nothing until it ends.
    if (conversation_.isReplying() && !conversation_.shown()->written.back()) {
        return tr("Reading the prompt…");
    }
    return tr("%1 of %2 tokens").arg(countText(conversation_.length()), countText(conversation_.context()));
}

bool MessageBox::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() != QEvent::KeyPress && event->type() != QEvent::ShortcutOverride) {
        return false;
    }
    const auto* key = static_cast<QKeyEvent*>(event);
    const bool cancels = key->key() == Qt::Key_Escape && edited_;
    const bool sends = (key->key() == Qt::Key_Return || key->key() == Qt::Key_Enter) &&
                       !key->modifiers().testFlag(Qt::ShiftModifier);
    if (!cancels && !sends) {
        return false;
    }
    event->accept();
    // In the middle of a word, these keys are the input method's.
    if (event->type() == QEvent::KeyPress && !text_->isComposing()) {
        cancels ? endEdit() : sendDraft();
    }
    return true;
}

bool MessageBox::canSendDraft() const {
    return conversation_.canWrite() && !text_->text().trimmed().isEmpty();
}

void MessageBox::sendDraft() {
    QGuiApplication::inputMethod()->commit();
    const QScopedValueRollback sending(isSending_, true);
    if (canSendDraft() &&
        conversation_.edit(edited_.value_or(conversation_.shown()->messages.size()), text_->text())) {
        endEdit();
    }
}

} // namespace lamella
