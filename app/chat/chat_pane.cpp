#include "chat/chat_pane.h"

#include "chat/alternatives_card.h"
#include "chat/inspector.h"
#include "chat/message_box.h"
#include "chat/notice_card.h"
#include "chat/transcript_view.h"
#include "chat/welcome.h"
#include "shell/icons.h"
#include "shell/text_button.h"
#include "shell/theme.h"
#include "widgets/label.h"
#include "widgets/token_text.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QPainter>
#include <QSettings>
#include <QToolButton>

namespace lamella {

ChatPane::ChatPane(Conversation& conversation, Inspector& inspector, Selection& selection,
                   QSettings& settings, QWidget* parent)
    : QWidget(parent), conversation_(conversation), inspector_(inspector), selection_(selection),
      settings_(settings), title_(new Label(tr("Chat"), Label::Role::Heading)),
      tintCaption_(new Label({}, Label::Role::Quiet)), newChat_(iconButton("new-chat", tr("New chat"))),
      welcome_(new Welcome), transcriptView_(new TranscriptView(selection)),
      alternatives_(new AlternativesCard), tintRow_(buildTintRow()),
      notices_(new NoticeCard(NoticeCard::Kind::Message)), work_(new NoticeCard(NoticeCard::Kind::Work)),
      messageBox_(new MessageBox(conversation)) {
    constexpr int margin = 14;
    setMinimumWidth(280);
    // The two scrolling parts have their bars in the right margin.
    auto* lower = new QVBoxLayout;
    lower->setContentsMargins(0, 0, margin, 0);
    lower->addWidget(alternatives_);
    lower->addStretch();
    for (QWidget* part : std::initializer_list<QWidget*>{tintRow_, notices_, work_, messageBox_}) {
        part->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
        lower->addWidget(part);
    }
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(margin, gridUnit, 0, margin);
    layout->setSpacing(gridUnit);
    layout->addLayout(buildHeading());
    layout->addWidget(welcome_, 1);
    layout->addWidget(transcriptView_, 1);
    layout->addLayout(lower);

    connect(welcome_, &Welcome::promptChosen, messageBox_, &MessageBox::send);
    connect(transcriptView_, &TranscriptView::tokenClicked, &inspector, &Inspector::pick);
    connect(newChat_, &QToolButton::clicked, &conversation, &Conversation::startNew);
    connect(&conversation, &Conversation::transcriptChanged, this, &ChatPane::followTranscript);
    connect(&conversation, &Conversation::restarted, notices_, &QWidget::hide);
    connect(&conversation, &Conversation::replyingChanged, this, [this] {
        if (conversation_.isReplying()) {
            notices_->hide();
            transcriptView_->scrollToEnd();
        }
    });
    connect(&inspector, &Inspector::inspectionChanged, this, &ChatPane::followInspection);
    connect(&inspector, &Inspector::progressed, messageBox_, &MessageBox::showActivity);
    connect(&selection, &Selection::changed, this, &ChatPane::followSelection);
    newChat_->setEnabled(false);
    transcriptView_->hide();
    followInspection();
}

QLayout* ChatPane::buildHeading() {
    title_->setElided(true);
    auto* heading = new QHBoxLayout;
    heading->setContentsMargins(2, 0, gridUnit, 0);
    heading->setSpacing(10);
    heading->addWidget(title_, 1);
    for (const ChatView view : {ChatView::Text, ChatView::Tokens}) {
        const bool showsTokens = view == ChatView::Tokens;
        auto* button = new TextButton(showsTokens ? tr("Tokens") : tr("Text"), 12);
        button->setCheckable(true);
        button->setAutoExclusive(true);
        heading->addWidget(button);
        connect(button, &TextButton::toggled, this, [=, this](bool checked) {
            if (checked) {
                transcriptView_->setView(view);
                settings_.setValue("chat/showsTokens", showsTokens);
            }
        });
        button->setChecked(settings_.value("chat/showsTokens", true).toBool() == showsTokens);
    }
    heading->addWidget(newChat_);
    return heading;
}

QWidget* ChatPane::buildTintRow() {
    tintCaption_->setFont(textFont(11));
    tintCaption_->setElided(true);
    auto* hideSink = new QCheckBox(tr("Hide sink"));
    hideSink->setFont(textFont(11));
    hideSink->setToolTip(
        plainTooltip(tr("Many heads rest their attention on the first token. Leave it out, and "
                        "give the strongest of the others the full tint.")));
    connect(hideSink, &QCheckBox::toggled, this, [this](bool hides) {
        transcriptView_->setHidesSink(hides);
        settings_.setValue("chat/hidesSink", hides);
    });
    hideSink->setChecked(settings_.value("chat/hidesSink").toBool());
    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins(2, 0, 0, 0);
    layout->addWidget(tintCaption_, 1);
    layout->addWidget(hideSink);
    return row;
}

void ChatPane::paintEvent(QPaintEvent* /*event*/) {
    QPainter(this).fillRect(rect(), theme().panel);
}

void ChatPane::followTranscript() {
    const SharedTranscript& transcript = conversation_.transcript();
    if (model_ != transcript->model) {
        model_ = transcript->model;
        welcome_->setModel(*model_);
    }
    const bool isEmpty = transcript->messages.empty();
    constexpr std::size_t longestTitle = 200;
    title_->setText(isEmpty ? tr("Chat")
                            : visibleText(QString::fromStdString(
                                              transcript->messages.front().content.substr(0, longestTitle))
                                              .simplified()));
    newChat_->setEnabled(!isEmpty);
    welcome_->setVisible(isEmpty);
    transcriptView_->setVisible(!isEmpty);
    transcriptView_->setTranscript(transcript);
}

void ChatPane::followInspection() {
    const auto& inspection = inspector_.inspection();
    transcriptView_->setInspection(inspection);
    if (inspection) {
        alternatives_->setInspection(*inspection);
    }
    alternatives_->setVisible(inspection != nullptr);
    tintRow_->setVisible(inspection != nullptr);
    messageBox_->showState();
}

void ChatPane::followSelection() {
    tintCaption_->setText(
        tr("Tint: attention of layer %1, head %2").arg(selection_.layer()).arg(selection_.head()));
}

} // namespace lamella
