#include "lab/preference_form.h"

#include "chat/growing_text.h"
#include "lab/compare_job.h"
#include "lab/decimal_slider.h"
#include "lab/dpo_calculator.h"
#include "lab/second_model.h"
#include "shell/text_button.h"
#include "shell/theme.h"
#include "shell/workbench.h"
#include "tools/job_strip.h"
#include "tools/time_guess.h"
#include "widgets/label.h"
#include "widgets/token_text.h"

#include <QBoxLayout>

namespace lamella {
namespace {

bool endsInReply(const SharedTranscript& chat) {
    return chat && chat->messages.size() >= 2 && chat->messages.back().role == "assistant";
}

} // namespace

PreferenceForm::PreferenceForm(Workbench& bench)
    : bench_(bench), policy_(new Label), reference_(new SecondModel(bench)),
      prompt_(new GrowingText(5, false)), chosen_(new GrowingText(3, false)),
      rejected_(new GrowingText(3, false)), fromChat_(new TextButton(tr("From the chat"), 12)),
      strip_(new JobStrip(bench.engine, "preference", tr("Score"))) {
    policy_->setElided(true);
    policy_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    reference_->setObjectName("preferenceReference");
    fromChat_->setToolTip(tr("Takes the chat’s last question, and its reply as the preferred answer"));
    auto* swap = new TextButton(tr("Swap the two"), 12);
    DecimalSlider* beta = betaSlider("preferenceBeta");
    beta->setNumber(beta_);
    beta->onChange = [this](double number) {
        beta_ = number;
        emit betaChanged();
    };

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(4);
    const auto addRow = [column](const QString& caption, QWidget* widget, int stretch = 0) {
        auto* row = new QHBoxLayout;
        row->addWidget(new Label(caption, Label::Role::Quiet), 1 - stretch);
        if (widget != nullptr) {
            row->addWidget(widget, stretch);
        }
        column->addLayout(row);
    };
    const auto addText = [&](const QString& name, const QString& caption, GrowingText* text,
                             QWidget* action) {
        text->setObjectName(name);
        text->setAccessibleName(caption);
        connect(text, &QTextEdit::textChanged, this, &PreferenceForm::describeRun);
        column->addSpacing(4);
        addRow(caption, action);
        column->addWidget(text->inField());
    };
    addRow(tr("Policy"), policy_, 1);
    addRow(tr("Reference"), reference_);
    addText("preferencePrompt", tr("Prompt"), prompt_, fromChat_);
    addText("preferenceChosen", tr("Preferred answer"), chosen_, swap);
    addText("preferenceRejected", tr("Rejected answer"), rejected_, nullptr);
    column->addSpacing(gridUnit);
    column->addWidget(strip_);
    column->addSpacing(gridUnit);
    column->addWidget(beta);
    column->addStretch(1);

    connect(reference_, &SecondModel::changed, this, [this] { emit changed(true); });
    connect(fromChat_, &QAbstractButton::clicked, this, &PreferenceForm::takeFromChat);
    connect(swap, &QAbstractButton::clicked, this, [this] {
        setTexts({prompt_->text(), rejected_->text(), chosen_->text()});
        emit changed(true);
    });
    connect(strip_, &JobStrip::runningChanged, this, [this] {
        for (const GrowingText* text : {prompt_, chosen_, rejected_}) {
            text->document()->setModified(text->document()->isModified() && !strip_->isRunning());
        }
        describeRun();
    });
    connect(&bench.conversation, &Conversation::transcriptChanged, this, &PreferenceForm::describeRun);
    setTexts(example());
}

PreferenceTexts PreferenceForm::example() {
    return {"Sort: pear, apple, mango, cherry, fig", "Here: apple, cherry, fig, mango, pear.",
            "Here: pear, apple, mango, cherry, fig."};
}

void PreferenceForm::setTexts(const PreferenceTexts& texts) {
    prompt_->setPlainText(texts.prompt);
    chosen_->setPlainText(texts.chosen);
    rejected_->setPlainText(texts.rejected);
}

void PreferenceForm::followModel() {
    policy_->setText(visibleText(QString::fromStdString(bench_.opener.current()->model->name)));
    describeRun();
}

void PreferenceForm::takeFromChat() {
    const std::vector<Message>& messages = bench_.conversation.transcript()->messages;
    setTexts({QString::fromStdString(messages[messages.size() - 2].content),
              QString::fromStdString(messages.back().content),
              {}});
    rejected_->setFocus();
    emit changed(false);
}

bool PreferenceForm::canRun() const {
    return bench_.opener.current() && bench_.conversation.transcript() && !prompt_->document()->isEmpty();
}

void PreferenceForm::describeRun() {
    fromChat_->setVisible(endsInReply(bench_.conversation.transcript()));
    strip_->setRunnable(canRun());
    if (!canRun()) {
        return strip_->setSummary(bench_.opener.current() ? tr("Type a prompt") : tr("Open a model first"));
    }
    std::uint64_t characters = 0;
    bool isTyped = false;
    for (const GrowingText* text : {prompt_, chosen_, rejected_}) {
        characters += text->document()->characterCount();
        isTyped = isTyped || text->document()->isModified();
    }
    const bool hasEdits = !bench_.conversation.transcript()->edits.empty();
    const QString summary = isTyped ? tr("Not yet scored") : hasEdits ? tr("With no edits") : QString();
    // Two models, at about four characters a token.
    strip_->setSummary(
        summary, guessSeconds(*bench_.opener.current(), {.readTokens = characters / 2, .decodeSteps = 6}));
}

PreferenceInput PreferenceForm::input() const {
    const Model& policy = *bench_.opener.current()->model;
    return {comparedQuestion(policy, prompt_->text().toStdString()).tokens,
            answerTokens(policy, chosen_->text().toStdString()),
            answerTokens(policy, rejected_->text().toStdString())};
}

} // namespace lamella
