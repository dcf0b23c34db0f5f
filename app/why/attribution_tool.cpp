#include "why/attribution_tool.h"

#include "analysis/why_tables.h"
#include "base/wording.h"
#include "shell/workbench.h"
#include "tools/export_button.h"
#include "why/why_parts.h"

#include <QAction>

namespace lamella {
namespace {

Workings::Key keyWithGoal(Workings::Key key, const WhyState& state) {
    const Tokens goal = state.followed();
    key.insert(key.end(), goal.begin(), goal.end());
    return key;
}

} // namespace

AttributionTool::AttributionTool(WhyState& state) : WhyTool(state, "attribution", tr("Attribution")) {
    addExports();
}

void AttributionTool::addExports() {
    const auto add = [this](const QString& caption, const QString& fileStem,
                            const std::function<bool()>& isAtHand,
                            const std::function<CsvTable(const WhyState&)>& table) {
        const auto checked = [=, this] {
            if (!hasSubject() || !isAtHand()) {
                throw Error(Core::tr("These figures are no longer on show."),
                            Core::tr("Select them again, and then export them."));
            }
            return table(state());
        };
        tables_.emplace_back(exportButton()->addTable(caption, fileStem, checked), isAtHand);
    };
    add(
        tr("Every part’s push"), "attribution", [this] { return heads() != nullptr; },
        [this](const WhyState& at) {
            return attributionTable(at.attribution(), *heads(),
                                    sumOf(at.trace(), at.goal(), at.attribution(), *heads()));
        });
    add(
        tr("The selected head’s source tokens"), "head-sources",
        [this] { return selectedPart() == Part::Head && sources(); },
        [this](const WhyState& at) {
            return sourceTable(at.model().tokenizer, at.inspection()->tokens, *sources(),
                               at.trace().at(Tap::Pattern, at.layer()).row(at.head()));
        });
    add(
        tr("The selected FFN’s neurons"), "neurons",
        [this] { return selectedPart() == Part::FeedForward && neurons(); },
        [this](const WhyState& at) {
            return neuronTable(*neurons(), at.trace().at(Tap::Activation, at.layer()).values);
        });
    add(
        tr("Source tokens over all heads"), "sources",
        [this] { return ranking_ == Ranking::Sources && sourceTotals(); },
        [this](const WhyState& at) {
            return sourceTable(at.model().tokenizer, at.inspection()->tokens, sourceTotals()->pushes, {});
        });
}

void AttributionTool::refresh() {
    for (const auto& [action, isAtHand] : tables_) {
        action->setEnabled(hasSubject() && isAtHand());
    }
}

void AttributionTool::draw(Sketch& sketch, const Panels& panels) {
    drawMap(sketch, panels.main);
    drawRanking(sketch, panels.upper);
    switch (selectedPart()) {
    case Part::Embedding:
        return drawEmbeddingDetail(sketch, panels.lower);
    case Part::Head:
        return drawHeadDetail(sketch, panels.lower);
    case Part::FeedForward:
        return drawFeedForwardDetail(sketch, panels.lower);
    }
}

AttributionTool::Part AttributionTool::selectedPart() const {
    const Step step = state().bench().selection.step();
    return step == Step::Embedding      ? Part::Embedding
           : step <= Step::AttentionSum ? Part::Head
                                        : Part::FeedForward;
}

Hint AttributionTool::hintOfHead(const HeadPushes& heads, std::uint32_t layer, std::uint32_t head) const {
    return hintOfPlace(state(),
                       tr("Layer %1, head %2 adds %3 to %4")
                               .arg(QString::number(layer), QString::number(head),
                                    signedText(heads.ofLayer(layer)[head], 3), state().goalText()) +
                           state().badges(layer, head).hint(),
                       {.layer = layer, .head = head});
}

Hint AttributionTool::hintOfFeedForward(std::uint32_t layer) const {
    return hintOfPlace(state(),
                       tr("Layer %1’s FFN adds %2 to %3")
                           .arg(QString::number(layer),
                                signedText(state().attribution().feedForward[layer], 3), state().goalText()),
                       {.layer = layer, .step = Step::FeedForward});
}

std::shared_ptr<const HeadPushes> AttributionTool::heads() {
    return state().workings().fromWeights(
        Workings::Topic::HeadPushes, state().followed(),
        [attribution = state().attribution()](const Inspection& at, const Progress& progress) {
            return headPushesOf(*at.model, at.trace, attribution, progress);
        });
}

std::shared_ptr<const std::vector<float>> AttributionTool::sources() {
    const auto pushes = heads();
    const std::uint32_t layer = state().layer();
    const std::uint32_t head = state().head();
    return !pushes
               ? nullptr
               : state().workings().fromCache(
                     Workings::Topic::SourcePushes, keyWithGoal({layer, head}, state()),
                     state().trace().position,
                     [=](const Inspection& at, Session& session, const Sequence& sequence, const Progress&) {
                         return sourcePushesOf(session, sequence, at.trace, *pushes, layer, head);
                     });
}

std::shared_ptr<const std::vector<float>> AttributionTool::neurons() {
    return state().workings().fromWeights(
        Workings::Topic::NeuronPushes, keyWithGoal({state().layer()}, state()),
        [attribution = state().attribution(), layer = state().layer()](const Inspection& at,
                                                                       const Progress& progress) {
            return neuronPushesOf(*at.model, at.trace, attribution, layer, progress);
        });
}

std::shared_ptr<const SourceTotals> AttributionTool::sourceTotals() {
    const auto pushes = heads();
    return !pushes ? nullptr
                   : state().workings().fromCache(
                         Workings::Topic::SourceTotals, state().followed(), state().trace().position,
                         [pushes](const Inspection& at, Session& session, const Sequence& sequence,
                                  const Progress& progress) {
                             return sourceTotalsOf(session, sequence, at.trace, *pushes, progress);
                         });
}

} // namespace lamella
