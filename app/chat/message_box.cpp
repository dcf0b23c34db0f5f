#include "chat/message_box.h"

#include "chat/conversation.h"
#include "chat/growing_text.h"
#include "chat/sampling_editor.h"
#include "shell/text_button.h"
#include "shell/theme.h"
#include "widgets/figures.h"
#include "widgets/label.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QPushButton>

namespace lamella {

MessageBox::MessageBox(Conversation& conversation, QWidget* parent)
    : Card(parent, Surface::Field), conversation_(conversation), text_(new GrowingText(8, false)),
      editor_(new SamplingEditor(this)), summary_(new TextButton({}, 11)),
      status_(new Label({}, Label::Role::Quiet)), button_(new QPushButton) {
    text_->setObjectName("message");
    text_->setAccessibleName(tr("Message"));
    text_->setPlaceholderText(tr("Message…"));
    text_->installEventFilter(this);
    setFocusProxy(text_);
    setFocusPolicy(Qt::ClickFocus);
    summary_->setObjectName("sampling");
    summary_->setToolTip(tr("Change the sampling"));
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
    layout->addWidget(text_);
    layout->addLayout(foot);

    connect(button_, &QPushButton::clicked, this,
            [this] { conversation_.isReplying() ? conversation_.stop() : sendDraft(); });
    connect(summary_, &TextButton::clicked, this, [this] { editor_->showAbove(*this); });
    connect(editor_, &SamplingEditor::changed, this, &MessageBox::showState);
    connect(text_, &QTextEdit::textChanged, this, &MessageBox::showState);
    connect(&conversation, &Conversation::transcriptChanged, this, &MessageBox::followModel);
    connect(&conversation, &Conversation::replyingChanged, this, &MessageBox::showState);
    connect(&conversation, &Conversation::progressed, this, &MessageBox::showActivity);
    connect(&conversation, &Conversation::messageReturned, this, &MessageBox::restoreDraft);
    connect(&conversation, &Conversation::resendWanted, this, &MessageBox::sendDraft);
    showState();
}

QString MessageBox::draft() const {
    // toPlainText() would turn no-break spaces into plain ones, which are other tokens.
    return text_->document()
        ->toRawText()
        .replace(QChar::ParagraphSeparator, '\n')
        .replace(QChar::LineSeparator, '\n');
}

void MessageBox::restoreDraft(const QString& text) {
    text_->setPlainText(draft().isEmpty() ? text : text + '\n' + draft());
    text_->moveCursor(QTextCursor::End);
}

void MessageBox::send(const QString& message) {
    if (model_ && !conversation_.isReplying()) {
        conversation_.send(message, editor_->sampling());
    }
}

void MessageBox::setSampling(const Sampling& sampling) {
    editor_->setSampling(sampling);
}

void MessageBox::showActivity(const Activity& activity) {
    if (activity.stage != Activity::Stage::Reading) {
        status_->setText(tr("Loading the model…"));
    } else if (activity.done < activity.total && activity.total > 1) {
        status_->setText(tr("Reading %1 of %2").arg(countText(activity.done), countText(activity.total)));
    }
}

void MessageBox::showState() {
    button_->setText(conversation_.isReplying() ? tr("Stop") : tr("Send"));
    button_->setEnabled(conversation_.isReplying() || canSendDraft());
    summary_->setVisible(model_ != nullptr);
    summary_->setText(editor_->summary());
    // The first pass may take seconds, and reports nothing until it ends.
    const SharedTranscript& transcript = conversation_.transcript();
    if (conversation_.isReplying() && (transcript->written.empty() || !transcript->written.back())) {
        status_->setText(tr("Reading the prompt…"));
        return;
    }
    status_->setText(
        model_
            ? tr("%1 of %2 tokens").arg(countText(conversation_.length()), countText(conversation_.context()))
            : tr("No model is open"));
}

bool MessageBox::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() != QEvent::KeyPress) {
        return false;
    }
    const auto* key = static_cast<QKeyEvent*>(event);
    if ((key->key() != Qt::Key_Return && key->key() != Qt::Key_Enter) ||
        key->modifiers().testFlag(Qt::ShiftModifier)) {
        return false;
    }
    sendDraft();
    return true;
}

bool MessageBox::canSendDraft() const {
    return model_ && !conversation_.isReplying() && !draft().trimmed().isEmpty();
}

void MessageBox::sendDraft() {
    if (canSendDraft()) {
        send(draft());
        text_->clear();
    }
}

void MessageBox::followModel() {
    if (model_ != conversation_.transcript()->model) {
        model_ = conversation_.transcript()->model;
        editor_->setModelSampling(model_->sampling);
        text_->setPlaceholderText(model_->chatTemplate ? tr("Message…") : tr("Text to continue…"));
    }
    showState();
}

} // namespace lamella
