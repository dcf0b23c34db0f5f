#include "lab/compare_controls.h"

#include "chat/growing_text.h"
#include "chat/welcome.h"
#include "lab/second_model.h"
#include "shell/theme.h"
#include "shell/workbench.h"
#include "tools/job_strip.h"
#include "tools/time_guess.h"
#include "widgets/figures.h"
#include "widgets/label.h"
#include "widgets/token_text.h"

#include <QBoxLayout>
#include <QComboBox>

#include <algorithm>

namespace lamella {
namespace {

QString cacheChoiceOf(DType type) {
    return CompareControls::tr("%1 cache").arg(QString::fromStdString(std::string(nameOf(type))));
}

} // namespace

CompareControls::CompareControls(Workbench& bench)
    : bench_(bench), first_(new Label), second_(new SecondModel(bench)), cache_(new QComboBox),
      source_(new QComboBox), text_(new GrowingText(3, false)),
      strip_(new JobStrip(bench.engine, "compare", tr("Compare"))) {
    layOut();
    connect(second_, &SecondModel::changed, this, [this] {
        cache_->setCurrentIndex(0);
        cacheWasChosen_ = true;
        emit changed(true);
    });
    connect(cache_, &QComboBox::currentIndexChanged, this, [this](int index) {
        second_->setCacheType(index > 0 ? std::optional(cacheTypes.at(index - 1)) : std::nullopt);
    });
    connect(cache_, &QComboBox::activated, this, [this] {
        cacheWasChosen_ = true;
        emit changed(true);
    });
    connect(source_, &QComboBox::activated, this, [this] {
        sourceWasChosen_ = true;
        setSource(source());
        emit changed(true);
    });
    connect(text_, &QTextEdit::textChanged, this, [this] {
        sourceWasChosen_ = sourceWasChosen_ || text_->document()->isModified();
        describeRun();
    });
    connect(&bench.conversation, &Conversation::transcriptChanged, this, &CompareControls::followChat);
    connect(&bench.conversation, &Conversation::replyEnded, this, &CompareControls::followChat);
    setSource(Source::Question);
}

void CompareControls::layOut() {
    first_->setElided(true);
    second_->setObjectName("compareModel");
    cache_->setObjectName("compareCache");
    cache_->setAccessibleName(tr("B’s cache format"));
    cache_->addItem(tr("The same cache"));
    for (const DType type : cacheTypes) {
        cache_->addItem(cacheChoiceOf(type));
    }
    source_->setObjectName("compareSource");
    source_->setAccessibleName(tr("What both read"));
    source_->addItems({tr("This chat"), tr("A’s answer to…"), tr("Plain text")});
    text_->setObjectName("compareText");
    text_->setAccessibleName(tr("The question or the text"));

    auto* row = new QHBoxLayout;
    row->addWidget(new Label("A", Label::Role::Heading));
    row->addWidget(first_);
    row->addSpacing(gridUnit);
    row->addWidget(new Label("B", Label::Role::Heading));
    row->addWidget(second_);
    row->addWidget(cache_);
    row->addStretch();
    row->addWidget(new Label(tr("Both read"), Label::Role::Quiet));
    row->addWidget(source_);
    strip_->addBeside(text_->inField());
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(14, 10, 14, 10);
    column->setSpacing(gridUnit);
    column->addLayout(row);
    column->addWidget(strip_);
}

void CompareControls::prepare(const QString& secondModel, const QString& question) {
    if (!secondModel.isEmpty()) {
        second_->setName(secondModel);
        cache_->setCurrentIndex(0);
    }
    sourceWasChosen_ = false;
    if (question.isEmpty()) {
        followChat();
    } else {
        text_->setPlainText(question);
        sourceWasChosen_ = true;
        setSource(Source::Question);
    }
}

void CompareControls::followModel() {
    const OpenModel& open = *bench_.opener.current();
    first_->setText(visibleText(QString::fromStdString(open.model->name + " · " + open.model->formatName())) +
                    " · " + cacheChoiceOf(open.cache.type));
    cacheWasChosen_ = false;
    if (!sourceWasChosen_ || text_->text().isEmpty()) {
        const QSignalBlocker silence(text_);
        text_->setPlainText(promptsFor(*open.model).front());
    }
    followChat();
}

/// A model against itself would show nothing, so it starts against a coarser cache. Where the chat's edits
/// set the two apart, that would only blur what they do.
void CompareControls::suggestCache() {
    const auto& open = bench_.opener.current();
    if (cacheWasChosen_ || !open) {
        return;
    }
    const bool isEdited = source() == Source::Chat && !bench_.conversation.edits().list().empty();
    const DType other = open->cache.type == DType::Q8_0 ? DType::F16 : DType::Q8_0;
    cache_->setCurrentIndex(second_->name().isEmpty() && !isEdited ? cache_->findText(cacheChoiceOf(other))
                                                                   : 0);
}

void CompareControls::followChat() {
    const SharedTranscript& chat = bench_.conversation.transcript();
    const Source before = source();
    setSource(sourceWasChosen_ ? before : chat && !chat->tokens.empty() ? Source::Chat : Source::Question);
    if (before == Source::Chat || source() == Source::Chat) {
        emit changed(false);
    }
}

CompareControls::Source CompareControls::source() const {
    return static_cast<Source>(source_->currentIndex());
}

void CompareControls::setSource(Source source) {
    source_->setCurrentIndex(static_cast<int>(source));
    strip_->showBeside(source != Source::Chat);
    suggestCache();
    describeRun();
}

bool CompareControls::canRun() const {
    return bench_.opener.current() && bench_.conversation.transcript() &&
           (source() == Source::Chat ? bench_.conversation.length() > 0 : !text_->document()->isEmpty());
}

void CompareControls::describeRun() {
    constexpr int charactersPerToken = 4;
    strip_->setRunnable(canRun());
    if (!canRun()) {
        return strip_->setSummary(!bench_.opener.current()   ? tr("Open a model first")
                                  : source() == Source::Chat ? tr("The chat is empty")
                                                             : tr("Type or paste some text"));
    }
    const std::uint64_t tokens = source() == Source::Chat
                                     ? bench_.conversation.length()
                                     : text_->document()->characterCount() / charactersPerToken;
    const std::uint64_t written = source() == Source::Question ? longestComparedAnswer / 3 : 0;
    QString summary = source() == Source::Chat ? tr("Both read the chat’s %1 tokens").arg(countText(tokens))
                      : source() == Source::Question ? tr("A answers, then both read it")
                                                     : tr("Both read it with no template");
    if (!bench_.conversation.transcript()->edits.empty()) {
        summary = source() == Source::Chat ? tr("%1, A with its edits").arg(summary)
                                           : tr("Without the chat’s edits");
    }
    strip_->setSummary(
        summary, guessSeconds(*bench_.opener.current(), {.readTokens = 2 * (tokens + written),
                                                         .decodeSteps = written + closeLookTokens * 2ULL}));
}

PairChoice CompareControls::choice() const {
    PairChoice choice = second_->choice();
    choice.takesChatEdits = source() == Source::Chat;
    return choice;
}

ComparedText CompareControls::text() const {
    const Model& model = *bench_.opener.current()->model;
    const std::string typed = text_->text().toStdString();
    return source() == Source::Chat       ? comparedChat(*bench_.conversation.transcript())
           : source() == Source::Question ? comparedQuestion(model, typed)
                                          : comparedPlainText(model, typed);
}

} // namespace lamella
