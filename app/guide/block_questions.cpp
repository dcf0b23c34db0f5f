#include "guide/questions.h"

#include "analysis/arithmetic_steps.h"
#include "block/block_page.h"
#include "block/step_parts.h"
#include "guide/guide_stage.h"
#include "widgets/figures.h"
#include "widgets/token_text.h"

namespace lamella {
namespace {

/// `tell` is given the token on show, and the selected layer.
GuideCheck stepCheck(const QString& title, Step step, const QString& subject,
                     const std::function<QString(const Inspection&, std::uint32_t)>& tell,
                     std::size_t card = 0) {
    return {title, subject,
            [=](GuideStage& stage) {
                stage.showStep(step);
                stage.block().showCard(card);
            },
            [=](GuideStage& stage) {
                const Inspection* inspection = stage.inspectionAt(step);
                return inspection != nullptr ? tell(*inspection, stage.bench().selection.layer()) : QString();
            }};
}

QString widthAt(const Inspection& inspection, Tap tap, std::uint32_t layer) {
    return countText(inspection.trace.at(tap, layer).values.size());
}

GuideQuestion tokenQuestion() {
    const auto entering = [](const Inspection& inspection, std::uint32_t layer) {
        return GuideText::tr(
                   "The token %1 enters layer %2 as %3 numbers. Read the diagram downwards: two branches "
                   "leave the stream, and each comes back at a plus sign. The Down key walks it.")
            .arg(quotedToken(inspection.model->tokenizer, inspection.trace.token), countText(layer),
                 widthAt(inspection, Tap::ResidualIn, layer));
    };
    const auto widening = [](const Inspection& inspection, std::uint32_t layer) {
        return GuideText::tr(
                   "Gate, up and their product have %1 values each. The down projection returns %2.")
            .arg(widthAt(inspection, Tap::Activation, layer),
                 widthAt(inspection, Tap::FeedForwardOut, layer));
    };
    const auto adding = [](const Inspection& inspection, std::uint32_t layer) {
        return GuideText::tr(
                   "The stream and the branch both have %1 values, so they add place by place. Attention’s "
                   "branch was added in the same way, after its output projection.")
            .arg(widthAt(inspection, Tap::ResidualOut, layer));
    };
    return {"token",
            &Theme::accent,
            GuideText::tr("Where does a token go?"),
            GuideText::tr("Down one stream, which every block adds to."),
            GuideText::tr(
                "Attention adds to it, and then the FFN. The FFN is wider inside, but each branch returns "
                "to the stream’s width before it is added."),
            GuideText::tr("Walk through a block"),
            {stepCheck(GuideText::tr("It enters a block"), Step::Input, "blockDiagram", entering),
             stepCheck(GuideText::tr("The FFN is wider inside"), Step::FeedForward, "blockDiagram", widening),
             stepCheck(GuideText::tr("The branch is added"), Step::FeedForwardSum, "blockDetail", adding)}};
}

GuideQuestion normQuestion() {
    const auto normOf = [](Tap input) {
        return [input](const Inspection& inspection, std::uint32_t layer) {
            const std::span<const float> values = inspection.trace.at(input, layer).values;
            return GuideText::tr(
                       "The input has %1. After the division it has %2. The mean was divided like every "
                       "value, and nothing was subtracted from it.")
                .arg(meanAndRms(values), meanAndRms(normalised(values, inspection.model->spec.normEpsilon)));
        };
    };
    return {
        "norm",
        &Theme::text,
        GuideText::tr("What does RMSNorm change?"),
        GuideText::tr("The scale. It does not remove the mean."),
        GuideText::tr("It divides a copy of the stream by its root mean square, and multiplies by a learned "
                      "gain. One stands before each branch."),
        GuideText::tr("See before and after"),
        {stepCheck(GuideText::tr("Before attention"), Step::AttentionNorm, "blockDetail",
                   normOf(Tap::ResidualIn)),
         stepCheck(GuideText::tr("Before the FFN"), Step::FeedForwardNorm, "blockDetail",
                   normOf(Tap::ResidualMid))}};
}

GuideQuestion positionQuestion() {
    constexpr std::size_t shiftingCard = 1;
    const auto turning = [](const Inspection& inspection, std::uint32_t) {
        return GuideText::tr(
                   "RoPE stands under Q and under K. V goes straight on, and no position is added to the "
                   "stream. Each dial is a pair of numbers, turned for position %1.")
            .arg(inspection.trace.position);
    };
    const auto shifting = [](const Inspection&, std::uint32_t) {
        return GuideText::tr(
            "The card “Shift the positions” turns this query and a cached key further, as if their "
            "tokens came later. When both move, the score is a flat line. When only the query "
            "moves, it changes.");
    };
    return {
        "position",
        &Theme::query,
        GuideText::tr("Where is position?"),
        GuideText::tr("In the queries and keys only."),
        GuideText::tr("RoPE turns each by an angle that grows with its position. A score sees only the angle "
                      "between two, so moving both tokens alike leaves it as it was."),
        GuideText::tr("Shift two tokens"),
        {stepCheck(GuideText::tr("Move both tokens"), Step::Rope, "blockDetail", shifting, shiftingCard),
         stepCheck(GuideText::tr("Only Q and K are turned"), Step::Rope, "blockDiagram", turning)}};
}

GuideQuestion gateQuestion() {
    const auto gating = [](const Inspection& inspection, std::uint32_t layer) {
        return GuideText::tr(
                   "Each of the %1 neurons has a gate, an up value and their product. A bar that seems to "
                   "be missing is only small: point at it to read it.")
            .arg(widthAt(inspection, Tap::Activation, layer));
    };
    return {
        "gate",
        &Theme::feedForward,
        GuideText::tr("Is SwiGLU’s gate a choice of expert?"),
        GuideText::tr("No: every neuron is computed."),
        GuideText::tr(
            "The gate only scales each one. A mixture of experts, such as Llama 4, skips whole FFNs, "
            "so a token uses few of its parameters."),
        GuideText::tr("Look at every neuron"),
        {stepCheck(GuideText::tr("A dense gate"), Step::FeedForward, "blockDetail", gating), expertsCheck()}};
}

} // namespace

std::vector<GuideQuestion> blockQuestions() {
    return {tokenQuestion(), normQuestion(), positionQuestion(), gateQuestion()};
}

} // namespace lamella
