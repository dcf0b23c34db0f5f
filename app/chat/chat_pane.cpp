#include "chat/chat_pane.h"

#include "analysis/prediction.h"
#include "analysis/statistics.h"
#include "chat/chat_heading.h"
#include "chat/chat_list.h"
#include "chat/chat_status.h"
#include "chat/inspector.h"
#include "chat/message_box.h"
#include "chat/notice_card.h"
#include "chat/tint_row.h"
#include "chat/token_hover.h"
#include "chat/transcript_view.h"
#include "chat/welcome.h"
#include "conversation/thinking.h"
#include "shell/theme.h"
#include "shell/workbench.h"
#include "widgets/screen_reader.h"
#include "widgets/token_text.h"

#include <QAbstractButton>
#include <QBoxLayout>
#include <QPainter>

namespace lamella {
namespace {

AlternativesCard::Content alternativesAfter(const Inspection& inspection) {
    constexpr std::size_t rows = 4;
    const std::span<const float> logits = inspection.trace.at(Tap::Logits).values;
    AlternativesCard::Content content{.read = tokenLabel(inspection.model->tokenizer, inspection.trace.token),
                                      .position = inspection.trace.position + 1};
    if (statisticsOf(logits).notFinite > 0) {
        content.remarks << ChatPane::tr("Nothing: its numbers overflowed");
        return content;
    }
    content.likeliest = likeliest(logits, rows);
    if (content.position >= inspection.tokens.size()) {
        content.remarks << ChatPane::tr("Nothing has come after it yet");
        return content;
    }
    content.actual = predictionOf(logits, inspection.tokens[content.position], true).token;
    if (!inspection.wroteNext) {
        content.remarks << ChatPane::tr("The highlighted one was given. Click one to branch.");
    } else if (inspection.wroteWithOtherEdits) {
        content.remarks << (inspection.edits.empty()
                                ? ChatPane::tr("An edited model wrote the highlighted one.")
                                : ChatPane::tr("With the edits. Earlier, it wrote the highlighted one."));
    } else if (content.likeliest.front().id == content.actual->id) {
        content.remarks << ChatPane::tr("It wrote the likeliest. Click one to branch.");
    } else {
        content.remarks << ChatPane::tr("Sampling chose a less likely one. Click to branch.");
    }
    return content;
}

} // namespace

ChatPane::ChatPane(Workbench& bench, QWidget* parent)
    : QWidget(parent), conversation_(bench.conversation), inspector_(bench.inspector),
      selection_(bench.selection), heading_(new ChatHeading(conversation_, bench.settings)),
      list_(new ChatList(conversation_)), welcome_(new Welcome),
      transcriptView_(new TranscriptView(selection_)), alternatives_(new AlternativesCard),
      tintRow_(new TintRow(bench)), notices_(new NoticeCard(NoticeCard::Kind::Message)),
      work_(new NoticeCard(NoticeCard::Kind::Work)), messageBox_(new MessageBox(conversation_)) {
    constexpr int margin = 14;
    setMinimumWidth(300);
    alternatives_->setObjectName("alternatives");
    // The scrolling parts have their bars in the right margin.
    auto* lower = new QVBoxLayout;
    lower->setContentsMargins(0, 0, margin, 0);
    lower->addWidget(alternatives_);
    lower->addStretch();
    for (QWidget* part : std::initializer_list<QWidget*>{tintRow_, notices_, work_, messageBox_}) {
        part->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    }
    tintRow_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    lower->addWidget(tintRow_);
    new ChatStatus(conversation_, inspector_, selection_, *work_, *lower, *this);
    for (QWidget* part : std::initializer_list<QWidget*>{notices_, work_, messageBox_}) {
        lower->addWidget(part);
    }
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(margin, gridUnit, 0, margin);
    layout->setSpacing(gridUnit);
    layout->addWidget(heading_);
    layout->addWidget(list_, 1);
    layout->addWidget(welcome_, 1);
    layout->addWidget(transcriptView_, 1);
    layout->addLayout(lower);

    transcriptView_->setReader(conversation_.reader());
    transcriptView_->setView(heading_->view());
    connectParts();
    followTint();
    followChat();
}

void ChatPane::connectParts() {
    QAbstractButton* listButton = &heading_->listButton();
    connect(listButton, &QAbstractButton::toggled, this, [this](bool isOpen) {
        if (!isOpen) {
            messageBox_->setFocus();
        }
        showParts();
    });
    connect(list_, &ChatList::finished, this, [listButton] { listButton->setChecked(false); });
    connect(heading_, &ChatHeading::viewChosen, transcriptView_, &TranscriptView::setView);
    connect(heading_, &ChatHeading::systemPromptWanted, messageBox_, &MessageBox::editSystemPrompt);
    connect(heading_, &ChatHeading::newChatWanted, this, &ChatPane::startNewChat);
    connect(tintRow_, &TintRow::changed, this, &ChatPane::followTint);
    connect(welcome_, &Welcome::promptChosen, messageBox_, &MessageBox::send);
    connect(transcriptView_, &TranscriptView::tokenClicked, &inspector_, &Inspector::pick);
    connect(transcriptView_, &TranscriptView::acted, this, &ChatPane::act);
    const auto branch = [this](std::uint32_t position, TokenId id) {
        conversation_.branch(position, id);
        // The pass at which the two branches part stays in view.
        if (position < conversation_.length()) {
            inspector_.pick(position);
        }
    };
    connect(alternatives_, &AlternativesCard::chosen, this, branch);
    connect(new TokenHover(conversation_, *transcriptView_, *this), &AlternativesCard::chosen, this, branch);

    connect(&conversation_, &Conversation::shownChanged, this, &ChatPane::followChat);
    connect(&conversation_.edits(), &ActiveEdits::edited, notices_, &QWidget::hide);
    connect(&conversation_, &Conversation::switched, this, [this] {
        notices_->hide();
        transcriptView_->reset();
    });
    connect(&conversation_, &Conversation::aboutToReplace, this, [this](std::size_t position) {
        if (selection_.token() >= position) {
            selection_.setToken(std::nullopt);
        }
    });
    connect(&conversation_, &Conversation::replyingChanged, this, [this, listButton] {
        transcriptView_->setWriting(conversation_.isReplying());
        if (conversation_.isReplying()) {
            listButton->setChecked(false);
            notices_->hide();
            transcriptView_->scrollToEnd();
        }
    });
    connect(&conversation_, &Conversation::replyEnded, this, &ChatPane::announceReply);
    connect(&inspector_, &Inspector::inspectionChanged, this, &ChatPane::followInspection);
}

bool ChatPane::hasMessages() const {
    return !conversation_.shown()->messages.empty();
}

void ChatPane::startNewChat() {
    heading_->listButton().setChecked(false);
    conversation_.startNew();
    messageBox_->setFocus();
}

void ChatPane::act(TurnAction action, std::optional<std::size_t> message) {
    if (!message) {
        messageBox_->editSystemPrompt();
    } else if (action == TurnAction::Edit) {
        messageBox_->edit(*message);
    } else if (action == TurnAction::Regenerate) {
        conversation_.regenerate(*message);
    } else if (action == TurnAction::Resume) {
        conversation_.resume();
    } else {
        conversation_.showBranch(*message, action == TurnAction::NextBranch ? 1 : -1);
    }
}

void ChatPane::actOnLast(TurnAction action, const std::string& role) {
    const SharedTranscript chat = conversation_.shown();
    for (std::size_t index = chat->messages.size(); index-- > 0 && conversation_.canWrite();) {
        if (chat->messages[index].role == role) {
            act(action, index);
            return;
        }
    }
}

void ChatPane::moveBetweenBranches(int step) {
    const SharedTranscript chat = conversation_.shown();
    for (std::size_t index = chat->notes.size(); index-- > 0;) {
        const MessageNote& note = chat->notes[index];
        if (note.branch + static_cast<std::size_t>(step) < note.branches) {
            conversation_.showBranch(index, step);
            return;
        }
    }
}

void ChatPane::paintEvent(QPaintEvent* /*event*/) {
    QPainter(this).fillRect(rect(), theme().panel);
}

void ChatPane::followChat() {
    if (const SharedTranscript& open = conversation_.transcript(); open && model_ != open->model) {
        model_ = open->model;
        welcome_->setModel(*model_);
    }
    transcriptView_->setTranscript(conversation_.shown());
    showParts();
}

void ChatPane::followTint() {
    const TintKind kind = tintRow_->kind();
    transcriptView_->setTint(kind, tintRow_->hidesSink());
    conversation_.reader().setScoresAll(kind == TintKind::Probability || kind == TintKind::Entropy);
}

void ChatPane::followInspection() {
    const auto& inspection = inspector_.inspection();
    transcriptView_->setInspection(inspection);
    if (inspection) {
        alternatives_->setContent(alternativesAfter(*inspection), inspection->model->tokenizer);
        // Elsewhere the arrows are a control's own, and the selection moves unasked.
        if (window()->hasFocus() || transcriptView_->hasFocus()) {
            speakPart(*this, alternatives_->accessibleName() + '\n' + alternatives_->accessibleDescription());
        }
    }
    showParts();
}

void ChatPane::announceReply() {
    if (hasMessages() && !conversation_.shown()->messages.back().content.empty()) {
        const std::string& reply = conversation_.shown()->messages.back().content;
        announce(*this, QString::fromStdString(reply.substr(findThinking(reply, false).answerBegin)));
    }
}

void ChatPane::showParts() {
    const bool lists = heading_->listButton().isChecked();
    const bool isEmpty = conversation_.shown()->messages.empty();
    list_->setVisible(lists);
    welcome_->setVisible(!lists && isEmpty);
    transcriptView_->setVisible(!lists && !isEmpty);
    alternatives_->setVisible(!lists && inspector_.inspection() != nullptr);
    tintRow_->setVisible(!lists && conversation_.length() > 0);
}

} // namespace lamella
