#include "guide/questions.h"

#include "analysis/presets.h"
#include "guide/guide_stage.h"
#include "library/entry_captions.h"
#include "memory/captions.h"
#include "memory/memory_page.h"

namespace lamella {
namespace {

using MemoryView = ChartCard::View;
using MemoryTelling = std::function<QString(const MemoryOutlook&)>;

constexpr std::uint32_t guideShortChat = 8192;
constexpr std::uint32_t guideLongChat = 131'072;

Scenario guideScenario(std::string_view preset, std::uint32_t context = 0, std::uint32_t chats = 1) {
    const Preset& model = findPreset(preset);
    // Large enough for every load here, since the page gives a speed only for what fits.
    constexpr std::uint64_t budget = 48 * gibibyte;
    return {.model = model,
            .load = {context != 0 ? context : model.spec.trainedContext, chats},
            .budget = {.bytes = budget}};
}

GuideCheck scenarioCheck(const QString& title, const QString& subject, MemoryView view,
                         const std::vector<Scenario>& scenarios, const MemoryTelling& tell) {
    return {title, subject,
            [=](GuideStage& stage) {
                stage.memory().showScenarios(scenarios, view);
                stage.setCurrentWidget(&stage.memory());
            },
            [=](GuideStage& stage) {
                const auto outlook = stage.memory().outlook();
                return stage.currentWidget() == &stage.memory() && outlook ? tell(*outlook) : QString();
            }};
}

/// A sentence about the presets as they were set out, which holds for as long as the last is the present one.
GuideCheck shapesCheck(const QString& title, const std::vector<Scenario>& scenarios,
                       const QString& sentence) {
    const ParameterCounts last = parameterCounts(scenarios.back().model);
    return scenarioCheck(title, "chartCard", MemoryView::Shapes, scenarios,
                         [=](const MemoryOutlook& outlook) {
                             return outlook.parameters.total == last.total ? sentence : QString();
                         });
}

QString tellOfLoad(const MemoryOutlook& outlook) {
    const Scenario& scenario = outlook.scenario;
    return GuideText::tr(
               "The cache of %1 for %2 of %3 is %4. Each factor is a slider: move one, and the product "
               "follows.")
        .arg(QString::fromStdString(scenario.model.name), chatsCaption(scenario.load.chats),
             tokensCaption(scenario.load.context), bytesText(outlook.footprint.kvBytes));
}

QString tellOfCopies(const MemoryOutlook& outlook) {
    const ModelSpec& spec = outlook.scenario.model.spec;
    if (outlook.copiedLayerBytes == 0 || outlook.scenario.model.latent) {
        return {};
    }
    return GuideText::tr(
               "%1 query heads share %2 KV heads. With a copy for every query head, the cache would be %3, "
               "not %4. Code that copies them for just the layer at work needs %5 more.")
        .arg(countText(spec.heads), countText(spec.kvHeads), bytesText(outlook.sharing.front().kvBytes),
             bytesText(outlook.ownSharing().kvBytes), bytesText(outlook.copiedLayerBytes));
}

QString tellOfSpeed(const MemoryOutlook& outlook) {
    const SharingChoice& own = outlook.ownSharing();
    const SharingChoice& multiHead = outlook.sharing.front();
    if (multiHead.current || !outlook.fits) {
        return {};
    }
    return GuideText::tr(
               "Sharing KV heads cuts the cache from %1 to %2, but a step still reads %3, weights included. "
               "The ceiling goes from %4 to %5 tokens/s.")
        .arg(bytesText(multiHead.kvBytes), bytesText(own.kvBytes), bytesText(own.stepBytes),
             rateCaption(multiHead.tokensPerSecond), rateCaption(own.tokensPerSecond));
}

GuideQuestion generationsQuestion() {
    const std::vector scenarios{guideScenario("llama1-7b"), guideScenario("llama2-7b"),
                                guideScenario("llama3-8b"), guideScenario("llama3.1-8b")};
    const ModelSpec& first = scenarios.front().model.spec;
    const ModelSpec& last = scenarios.back().model.spec;
    const QString changes =
        GuideText::tr(
            "All have %1 layers of width %2. The KV heads fell from %3 to %4, the FFN grew from %5 to %6, "
            "and the context from %7 to %8.")
            .arg(countText(last.layers), countText(last.hidden), countText(first.kvHeads),
                 countText(last.kvHeads), countText(first.ffn), countText(last.ffn),
                 countText(first.trainedContext), countText(last.trainedContext));
    const QString twoSizes =
        GuideText::tr(
            "Both know %1 different tokens. One was trained on texts of %2 tokens and the other on %3, "
            "with the same parameters: a vocabulary is rows of weights, and a context is rows of cache.")
            .arg(countText(last.vocab), countText(scenarios[2].model.spec.trainedContext),
                 countText(last.trainedContext));
    return {
        "generations",
        &Theme::positive,
        GuideText::tr("What changed from LLaMA 1 to 3.1?"),
        GuideText::tr("The sizes, far more than the block."),
        GuideText::tr(
            "Fewer KV heads, a wider FFN, a larger vocabulary and a longer context. The last two are "
            "both called 128K, but one counts kinds of token and the other a text’s length."),
        GuideText::tr("Set them side by side"),
        {shapesCheck(GuideText::tr("Four generations"), scenarios, changes),
         shapesCheck(GuideText::tr("Vocabulary is not context"), {scenarios[2], scenarios[3]}, twoSizes)}};
}

GuideQuestion cacheQuestion() {
    const auto loadCheck = [](const QString& title, std::uint32_t context, std::uint32_t chats) {
        return scenarioCheck(title, "formula", MemoryView::Context,
                             {guideScenario("llama3.1-8b", context, chats)}, tellOfLoad);
    };
    return {"cache",
            &Theme::value,
            GuideText::tr("Where does a long chat’s memory go?"),
            GuideText::tr("Into a key and a value for every token."),
            GuideText::tr(
                "Every layer keeps them. On Llama 3.1 8B that is 1 GiB for a chat of 8K, 4 GiB for four, "
                "and 16\u00a0GiB at 128K. A copy for every query head would take four times as much."),
            GuideText::tr("Do the multiplication"),
            {loadCheck(GuideText::tr("One chat of 8K"), guideShortChat, 1),
             loadCheck(GuideText::tr("Four chats"), guideShortChat, 4),
             loadCheck(GuideText::tr("One chat of 128K"), guideLongChat, 1),
             scenarioCheck(GuideText::tr("Copies for every query head"), "sharing", MemoryView::KvHeads,
                           {guideScenario("llama3.1-8b", guideShortChat)}, tellOfCopies)}};
}

GuideQuestion speedQuestion() {
    const auto speedCheck = [](const QString& title, std::uint32_t context) {
        return scenarioCheck(title, "sharing", MemoryView::Context, {guideScenario("llama3.1-8b", context)},
                             tellOfSpeed);
    };
    return {"speed",
            &Theme::value,
            GuideText::tr("Why is a quarter of the cache not four times the speed?"),
            GuideText::tr("Each token reads the weights too."),
            GuideText::tr(
                "Writing is held back by the bytes that a step reads. In a short chat those are nearly all "
                "weights, so a smaller cache pays off only as the chat grows."),
            GuideText::tr("Count the bytes read"),
            {speedCheck(GuideText::tr("A chat of 8K"), guideShortChat),
             speedCheck(GuideText::tr("A chat of 128K"), guideLongChat)}};
}

} // namespace

GuideCheck expertsCheck() {
    const std::vector scenarios{guideScenario("llama3.1-70b", guideShortChat),
                                guideScenario("llama4-scout", guideShortChat),
                                guideScenario("llama4-maverick", guideShortChat)};
    const auto nameAt = [&](std::size_t index) {
        return QString::fromStdString(scenarios[index].model.name);
    };
    const ParameterCounts dense = parameterCounts(scenarios.front().model);
    const ParameterCounts mixed = parameterCounts(scenarios.back().model);
    return shapesCheck(
        GuideText::tr("A real choice of experts"), scenarios,
        GuideText::tr("%1 is dense: a token uses all of its %2 parameters. %3 holds %4, and a token "
                      "uses %5 of them.")
            .arg(nameAt(0), roundParametersText(dense.active), nameAt(2), roundParametersText(mixed.total),
                 roundParametersText(mixed.active)));
}

std::vector<GuideQuestion> memoryQuestions() {
    return {generationsQuestion(), cacheQuestion(), speedQuestion()};
}

} // namespace lamella
