#include "why/edits/replies_card.h"

#include "base/wording.h"
#include "tools/job_strip.h"
#include "tools/time_guess.h"
#include "why/edits/edit_look.h"
#include "widgets/label.h"

#include <QBoxLayout>
#include <QEvent>
#include <QPushButton>
#include <QScrollBar>
#include <QTextEdit>

#include <algorithm>
#include <tuple>

namespace lamella {
namespace {

constexpr std::uint32_t longestComparedReply = 128;

/// Where the first word that differs begins.
qsizetype partingOf(const QString& first, const QString& second) {
    if (first == second) {
        return first.size();
    }
    qsizetype shared = std::ranges::mismatch(first, second).in1 - first.begin();
    const qsizetype earliest = std::max<qsizetype>(shared - 16, 0);
    while (shared > 0 && (first[shared - 1].isHighSurrogate() ||
                          (shared > earliest && first[shared - 1].isLetterOrNumber()))) {
        --shared;
    }
    return shared;
}

QString comparedSamplingText(const Sampling& sampling) {
    return sampling.temperature == 0 ? QObject::tr("Greedy")
                                     : QObject::tr("Both from seed %1").arg(sampling.seed);
}

} // namespace

bool RepliesCard::Subject::operator==(const Subject& other) const {
    const auto partsOf = [](const Subject& subject) {
        const Sampling& by = subject.sampling;
        return std::tie(subject.model, subject.prompt, subject.edits, subject.message, by.repetitionPenalty,
                        by.temperature, by.topK, by.topP, by.minP, by.seed);
    };
    return partsOf(*this) == partsOf(other);
}

RepliesCard::RepliesCard(Workbench& bench)
    : bench_(bench), strip_(new JobStrip(bench.engine, "replyPair", tr("Write both"))),
      keep_(new QPushButton(tr("Answer with the edits"))), remark_(new Label({}, Label::Role::Quiet)) {
    keep_->setObjectName("keepEditedReply");
    keep_->setProperty("primary", true);
    keep_->setToolTip(plainTooltip(tr("Write this reply again in the chat, on a new branch")));
    remark_->setObjectName("replyVerdict");
    remark_->setElided(true);
    remark_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    auto* title = new Label(tr("The reply"));
    title->setFont(textFont(17, QFont::DemiBold));
    auto* heading = new QHBoxLayout;
    heading->addWidget(title);
    heading->addWidget(remark_, 1);
    auto* columns = new QHBoxLayout;
    columns->addWidget(newColumn(0, "replyBefore", tr("Without edits")), 1);
    columns->addWidget(newColumn(1, "replyAfter", tr("With edits")), 1);
    auto* foot = new QHBoxLayout;
    foot->addWidget(strip_, 1);
    foot->addWidget(keep_, 0, Qt::AlignTop);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(16, 12, 16, 12);
    layout->setSpacing(gridUnit);
    layout->addLayout(heading);
    layout->addLayout(columns, 1);
    layout->addLayout(foot);

    connect(strip_, &JobStrip::runWanted, this, &RepliesCard::write);
    connect(keep_, &QAbstractButton::clicked, this, [this] {
        const Subject subject = *subject_;
        bench_.conversation.regenerate(subject.message, subject.sampling);
    });
    // Queued, because a change of the chat passes through states that no user sees.
    connect(&bench.conversation, &Conversation::shownChanged, this, &RepliesCard::followChat,
            Qt::QueuedConnection);
    connect(&bench.selection, &Selection::changed, this, &RepliesCard::followChat, Qt::QueuedConnection);
    // The same model may now run on another device, or with other arithmetic.
    connect(&bench.engine, &Engine::opened, this, [this] {
        subject_.reset();
        pair_ = {};
        followChat();
    });
}

QWidget* RepliesCard::newColumn(std::size_t side, const QString& name, const QString& caption) {
    QTextEdit* text = texts_.at(side) = new QTextEdit;
    text->setObjectName(name);
    text->setAccessibleName(caption);
    text->setReadOnly(true);
    text->setTabChangesFocus(true);
    text->setFrameShape(QFrame::NoFrame);
    text->setWordWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    text->setFont(textFont(14));
    text->setMinimumHeight(40);
    text->document()->setDocumentMargin(0);
    text->viewport()->setAutoFillBackground(false);
    auto* card = new Card(nullptr, Surface::Inset);
    auto* column = new QVBoxLayout(card);
    column->setContentsMargins(12, 8, 8, 8);
    column->setSpacing(4);
    auto* label = new Label(caption, Label::Role::Quiet);
    label->setFont(textFont(12, QFont::DemiBold));
    column->addWidget(label);
    column->addWidget(text, 1);
    return card;
}

void RepliesCard::showEvent(QShowEvent* /*event*/) {
    followChat();
}

void RepliesCard::hideEvent(QHideEvent* /*event*/) {
    isDue_ = isDue_ || strip_->isRunning();
    strip_->cancel();
}

void RepliesCard::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange && texts_[1] != nullptr) {
        showPair();
    }
}

const Turn* RepliesCard::selectedReply() const {
    const Transcript& chat = *bench_.conversation.shown();
    const std::size_t predicted =
        bench_.selection.token() ? *bench_.selection.token() + 1 : chat.tokens.size();
    const Turn* found = nullptr;
    for (const Turn& turn : chat.turns) {
        const bool canBeWritten = turn.contentBegin > 0 && turn.contentBegin < bench_.conversation.context();
        if (isReply(turn) && turn.message && canBeWritten && (found == nullptr || found->end <= predicted)) {
            found = &turn;
        }
    }
    return found;
}

void RepliesCard::followChat() {
    const Transcript& chat = *bench_.conversation.shown();
    const Turn* turn = chat.edits.empty() || !bench_.opener.current() ? nullptr : selectedReply();
    const bool canWrite = turn != nullptr && bench_.conversation.canWrite();
    std::optional<Subject> subject;
    keep_->setEnabled(canWrite);
    if (turn != nullptr) {
        const std::optional<Writing>& writing = chat.notes[*turn->message].writing;
        const ChatSettings& settings = bench_.conversation.record().settings;
        subject = {chat.model, Tokens(chat.tokens.begin(), chat.tokens.begin() + turn->contentBegin),
                   writing ? writing->sampling : settings.sampling, chat.edits, *turn->message};
        subject->sampling.seed = writing ? writing->sampling.seed : settings.seed.value_or(0);
        keep_->setEnabled(canWrite && !(writing && writing->edits == chat.edits));
        const std::size_t length =
            std::clamp<std::size_t>(turn->end - turn->contentBegin, 8, longestComparedReply);
        strip_->setSummary(comparedSamplingText(subject->sampling),
                           guessSeconds(*bench_.opener.current(), {.decodeSteps = 2 * length}));
    } else {
        strip_->setSummary({});
    }
    if (subject != subject_) {
        strip_->cancel();
        strip_->showProblem({});
        subject_ = std::move(subject);
        pair_ = {};
        isDue_ = true;
    }
    if (isDue_ && canWrite && isVisible() && strip_->isQuick()) {
        write();
    }
    showPair();
}

void RepliesCard::write() {
    isDue_ = false;
    const auto take = [this](const ReplyPair& pair) {
        pair_ = pair;
        showPair();
    };
    const auto work = [send = strip_->courier<ReplyPair>(take), subject = *subject_](JobContext& job) {
        const auto read = std::span(subject.prompt).first(subject.prompt.size() - 1);
        const auto visit = [&](const ReplyPair& pair) {
            send(pair);
            job.yield();
        };
        return writeReplyPair(job.session,
                              {forkHolding(job.session, job.unedited, read, job.yield, job.progress),
                               forkHolding(job.session, job.sequence, read, job.yield, job.progress)},
                              subject.prompt,
                              {.sampling = subject.sampling, .maxTokens = longestComparedReply}, visit,
                              job.progress);
    };
    strip_->run(tr("Writing"), bench_.conversation.transcript(), work,
                [take](const auto& pair) { take(*pair); });
}

void RepliesCard::showPair() {
    const std::array replies{QString::fromStdString(pair_.replies[0].text),
                             QString::fromStdString(pair_.replies[1].text)};
    const qsizetype parting = partingOf(replies[0], replies[1]);
    for (std::size_t side = 0; side < texts_.size(); ++side) {
        QTextEdit& text = *texts_[side];
        const int scrolled = text.verticalScrollBar()->value();
        QTextCharFormat differing;
        differing.setBackground(
            blend(theme().card, side == 0 ? theme().neutral : editColor(), side == 0 ? 0.4 : 0.25));
        text.clear();
        QTextCursor cursor(text.document());
        cursor.insertText(replies[side].left(parting), {});
        cursor.insertText(replies[side].mid(parting), differing);
        cursor.insertText(pair_.replies[side].stopReason > StopReason::EndToken ? " …" : "", {});
        text.verticalScrollBar()->setValue(scrolled);
        text.setAccessibleDescription(replies[side]);
    }
    strip_->setRunnable(subject_ && bench_.conversation.canWrite() && !pair_.isComplete());
    texts_[1]->setPlaceholderText(subject_ ? QString()
                                  : bench_.conversation.edits().list().empty()
                                      ? tr("Make an edit, and the reply is written both ways.")
                                      : tr("The chat has no reply yet."));
    remark_->setText(!pair_.isComplete()        ? QString()
                     : replies[0] == replies[1] ? tr("The edits leave it as it was")
                                                : tr("Shaded from where the two part"));
}

CsvTable RepliesCard::table() const {
    const Core::InEnglish english;
    CsvTable table({"edits", "reply"});
    table.add({"", pair_.replies[0].text});
    table.add({subject_ ? captionOf(subject_->edits) : "", pair_.replies[1].text});
    return table;
}

} // namespace lamella
