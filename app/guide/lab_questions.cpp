#include "guide/questions.h"

#include "guide/guide_stage.h"
#include "lab/best_of_tool.h"
#include "lab/best_of_views.h"
#include "lab/compare_tool.h"
#include "lab/lab_page.h"
#include "lab/needle_tool.h"
#include "lab/preference_tool.h"
#include "widgets/figures.h"
#include "widgets/token_text.h"

#include <algorithm>
#include <cmath>

namespace lamella {
namespace {

constexpr const char* guideBaseModel = "sample-base";

/// `prepare` and `tell` are given the Lab page's tool of that name.
template <class Tool>
GuideCheck toolCheck(const QString& title, const QString& name, const QString& subject,
                     const std::function<void(Tool&)>& prepare,
                     const std::function<QString(const Tool&)>& tell) {
    return {title, subject,
            [=](GuideStage& stage) {
                stage.lab().showTool(name);
                stage.setCurrentWidget(&stage.lab());
                prepare(*dynamic_cast<Tool*>(stage.lab().currentTool()));
            },
            [=](GuideStage& stage) {
                const auto* tool = dynamic_cast<const Tool*>(stage.lab().currentTool());
                return stage.currentWidget() == &stage.lab() && tool != nullptr ? tell(*tool) : QString();
            }};
}

GuideCheck needleCheck(const QString& title, std::uint32_t facts, const QString& sentence) {
    return toolCheck<NeedleTool>(
        title, "needle", "needleMap", [facts](NeedleTool& tool) { tool.prepare(facts); },
        [=](const NeedleTool& tool) {
            const NeedleView& view = tool.view();
            if (tool.isBusy() || view.grid.facts != facts || !view.results.missing(view.grid).empty()) {
                return QString();
            }
            const ModelSpec& spec = view.model->spec;
            const auto foundIn = [&](bool isPast) {
                const NeedleTally tally = view.results.tallyByTraining(view.grid, spec, isPast);
                return GuideText::tr("%1 of %2").arg(tally.found).arg(tally.asked);
            };
            return sentence.arg(countText(spec.trainedContext), foundIn(false), foundIn(true));
        });
}

GuideQuestion contextQuestion() {
    return {"context",
            &Theme::value,
            GuideText::tr("Does a larger context setting give a longer memory?"),
            GuideText::tr("It gives room, not the skill to use it."),
            GuideText::tr(
                "Past the length that it was trained on, a model loses a fact that is still in its cache. "
                "And finding one fact is easier than joining two."),
            GuideText::tr("Hide a needle"),
            {needleCheck(
                 GuideText::tr("Find one fact"), 1,
                 GuideText::tr("The sample was trained on %1 tokens. Up to there it finds %2 facts, and past "
                               "it %3, though every token is in the cache. Click a cell to see why.")),
             needleCheck(
                 GuideText::tr("Join two facts"), 2,
                 GuideText::tr("Within its %1 tokens the sample, which never learned to join facts, gets %2, "
                               "and past them %3. The two rows under the map compare the tasks."))}};
}

GuideCheck comparisonCheck(const QString& title, const QString& subject,
                           const std::function<QString(const CompareState&)>& tell) {
    return toolCheck<CompareTool>(
        title, "compare", subject,
        [](CompareTool& tool) { tool.prepare(guideBaseModel, "Sort: pear, apple, mango, cherry, fig"); },
        [=](const CompareTool& tool) { return tool.state().result ? tell(tool.state()) : QString(); });
}

GuideQuestion modelsQuestion() {
    const auto answering = [](const CompareState& state) {
        const std::optional<std::uint32_t> position = state.summary.firstDifference;
        if (!position) {
            return QString();
        }
        const auto& likeliest = state.comparison().positions[*position].likeliest;
        return GuideText::tr(
                   "On the same tokens they first disagree at position %1, where A expects “%2” and B “%3”. "
                   "The stronger a token’s tint, the further apart they are.")
            .arg(countText(*position), tokenLabel(state.tokenizer(), likeliest.first.id),
                 tokenLabel(state.tokenizer(), likeliest.second.id));
    };
    const auto matching = [](const CompareState& state) {
        const CompareResult& result = *state.result;
        return std::ranges::any_of(result.settings, &ComparedSetting::differs)
                   ? QString()
                   : GuideText::tr(
                         "%1 and %2 match in every line of their configuration. The sample’s base is an "
                         "earlier checkpoint of the same training: only the weights’ values differ.")
                         .arg(QString::fromStdString(result.setups.first.model->name),
                              QString::fromStdString(result.setups.second.model->name));
    };
    return {"models",
            &Theme::positive,
            GuideText::tr("Why do models with the same block differ?"),
            GuideText::tr("Same shapes, other weights."),
            GuideText::tr(
                "Training sets the weights. A comparison shows where a base and a tuned model part, but "
                "cannot say whether the data or the post-training did it."),
            GuideText::tr("Compare two models"),
            {comparisonCheck(GuideText::tr("Different answers"), "compareTokens", answering),
             comparisonCheck(GuideText::tr("The same shapes"), "compareSettings", matching)}};
}

GuideCheck judgeCheck(const QString& title, Judge judge, const QString& sentence) {
    return toolCheck<BestOfTool>(
        title, "best-of", "bestOfJudges",
        [judge](BestOfTool& tool) {
            tool.setJudge(judge);
            tool.prepare(guideBaseModel);
        },
        [=](const BestOfTool& tool) {
            const BestOfState* state = tool.state();
            const AnswerRanking* ranking =
                state && state->judge() == judge ? state->rankingOf(judge) : nullptr;
            if (ranking == nullptr || !ranking->winner) {
                return QString();
            }
            return sentence.arg(countText(state->answers().size()), answerName(*ranking->winner),
                                answerOpening(*state, *ranking->winner));
        });
}

GuideQuestion bestOfQuestion() {
    return {"best",
            &Theme::accent,
            GuideText::tr("Does picking the best of N improve a model?"),
            GuideText::tr("Only as far as the judge is right."),
            GuideText::tr(
                "Sampling offers several answers, and a judge keeps one. Give the same answers to another "
                "judge, and another can win."),
            GuideText::tr("Change the judge"),
            {judgeCheck(GuideText::tr("Judge by likelihood"), Judge::Likelihood,
                        GuideText::tr("Of %1 answers, the model finds %2 the likeliest: “%3”")),
             judgeCheck(
                 GuideText::tr("Judge by the DPO reward"), Judge::Reward,
                 GuideText::tr("Of the same %1, the one that has gained most on the reference model is %2: "
                               "“%3”"))}};
}

GuideQuestion preferenceQuestion() {
    const auto tell = [](const PreferenceTool& tool) {
        const std::optional<DpoTerms> terms = tool.terms();
        if (!terms) {
            return QString();
        }
        const auto probability = [](double log) { return QString::number(std::exp(log), 'g', 6); };
        return GuideText::tr(
                   "The preferred answer goes from %1 to %2, and the rejected one from %3 to %4. The loss "
                   "goes from %5 to %6. Drag a slider: only the gap between the two moves counts.")
            .arg(probability(terms->reference.chosen), probability(terms->policy.chosen),
                 probability(terms->reference.rejected), probability(terms->policy.rejected),
                 preciseText(dpoLoss(0)), preciseText(terms->loss));
    };
    return {"preference",
            &Theme::negative,
            GuideText::tr("Does DPO make the preferred answer likelier?"),
            GuideText::tr("Not always."),
            GuideText::tr(
                "Its loss sees only the gap between two answers. If the rejected one falls further, the "
                "loss falls even while the preferred one becomes less likely."),
            GuideText::tr("Work out the loss"),
            {toolCheck<PreferenceTool>(GuideText::tr("Both fall, and so does the loss"), "preference",
                                       "preferenceOverview", &PreferenceTool::showCalculator, tell)}};
}

} // namespace

std::vector<GuideQuestion> labQuestions() {
    return {contextQuestion(), modelsQuestion(), bestOfQuestion(), preferenceQuestion()};
}

} // namespace lamella
