#include "lab/best_of_form.h"

#include "base/arithmetic.h"
#include "chat/growing_text.h"
#include "hub/hub.h"
#include "lab/second_model.h"
#include "shell/theme.h"
#include "shell/workbench.h"
#include "tools/job_strip.h"
#include "tools/time_guess.h"
#include "widgets/label.h"

#include <QBoxLayout>
#include <QDoubleSpinBox>

namespace lamella {

BestOfSettings bestOfExample(const Model& model) {
    // The samples know few tasks, and are sure of them.
    if (model.folder == locateModel("sample") || model.folder == locateModel("sample-base")) {
        return {.prompt = "Sort: pear, apple, mango, cherry, fig",
                .temperature = 2.3F,
                .maxTokens = 32,
                .seed = 16};
    }
    return {.prompt = model.chatTemplate ? "Give me one tip for sleeping better, in one sentence."
                                         : "One tip for sleeping better is to"};
}

BestOfForm::BestOfForm(Workbench& bench)
    : bench_(bench), prompt_(new GrowingText(3, false)), reference_(new SecondModel(bench)),
      strip_(new JobStrip(bench.engine, "bestOf", tr("Sample"))) {
    prompt_->setObjectName("bestOfPrompt");
    prompt_->setAccessibleName(tr("Prompt"));
    prompt_->setPlaceholderText(tr("A prompt to answer several times"));
    connect(prompt_, &QTextEdit::textChanged, this, &BestOfForm::describeRun);
    reference_->setObjectName("bestOfReference");

    auto* numbers = new QHBoxLayout;
    numbers->setSpacing(6);
    const auto addNumber = [&](const QString& name, const QString& caption, double least, double most,
                               const QString& hint) {
        auto* box = new QDoubleSpinBox;
        box->setObjectName(name);
        box->setAccessibleName(caption);
        box->setToolTip(plainTooltip(hint));
        box->setDecimals(0);
        box->setRange(least, most);
        box->setFixedWidth(72);
        connect(box, &QDoubleSpinBox::valueChanged, this, &BestOfForm::describeRun);
        numbers->addWidget(new Label(caption, Label::Role::Quiet));
        numbers->addWidget(box);
        numbers->addSpacing(gridUnit);
        return box;
    };
    count_ = addNumber("bestOfCount", tr("Answers"), 2, 64,
                       tr("N. Up to %1 are written at once").arg(Session::batchRows));
    temperature_ =
        addNumber("bestOfTemperature", tr("Temperature"), 0, 10, tr("Higher gives more varied answers"));
    temperature_->setDecimals(2);
    temperature_->setSingleStep(0.1);
    maxTokens_ = addNumber("bestOfTokens", tr("Tokens"), 1, 4096, tr("An answer is cut off after this many"));
    seed_ = addNumber("bestOfSeed", tr("Seed"), 0, 999'999, tr("Answer #k is drawn with this seed plus k"));
    seed_->setFixedWidth(84);
    numbers->addStretch();
    numbers->addWidget(new Label(tr("Reference"), Label::Role::Quiet));
    numbers->addWidget(reference_);

    auto* asking = new QHBoxLayout;
    asking->setSpacing(12);
    asking->addWidget(prompt_->inField(), 3, Qt::AlignTop);
    strip_->setContentsMargins(0, 3, 0, 0);
    asking->addWidget(strip_, 2, Qt::AlignTop);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(14, 10, 14, 10);
    column->setSpacing(gridUnit);
    column->addLayout(asking);
    column->addLayout(numbers);
    setSettings(example_);
    connect(&bench.conversation, &Conversation::transcriptChanged, this, &BestOfForm::describeRun);
}

BestOfSettings BestOfForm::settings() const {
    const auto whole = [](const QDoubleSpinBox* box) { return static_cast<std::uint32_t>(box->value()); };
    return {prompt_->text(), whole(count_), static_cast<float>(temperature_->value()), whole(maxTokens_),
            whole(seed_)};
}

void BestOfForm::setSettings(const BestOfSettings& settings) {
    if (prompt_->text() != settings.prompt) {
        prompt_->setPlainText(settings.prompt);
    }
    count_->setValue(settings.count);
    temperature_->setValue(settings.temperature);
    maxTokens_->setValue(settings.maxTokens);
    seed_->setValue(settings.seed % (static_cast<std::uint32_t>(seed_->maximum()) + 1));
}

void BestOfForm::followModel() {
    if (prompt_->text() == example_.prompt) {
        example_ = bestOfExample(*bench_.opener.current()->model);
        setSettings(example_);
    }
    describeRun();
}

bool BestOfForm::canRun() const {
    return bench_.opener.current() && bench_.conversation.transcript() && !prompt_->document()->isEmpty();
}

void BestOfForm::describeRun() {
    strip_->setRunnable(canRun());
    if (!canRun()) {
        return strip_->setSummary(bench_.opener.current() ? tr("Type a prompt") : tr("Open a model first"));
    }
    const BestOfSettings asked = settings();
    const std::uint64_t written = std::uint64_t{asked.count} * asked.maxTokens;
    // At about four characters a token.
    strip_->setSummary(
        {}, guessSeconds(
                *bench_.opener.current(),
                {.readTokens = static_cast<std::uint64_t>(asked.prompt.size()) / 4 + written,
                 .decodeSteps = asked.maxTokens * std::uint64_t{ceilDiv(asked.count, Session::batchRows)}}));
}

} // namespace lamella
