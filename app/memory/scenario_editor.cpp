#include "memory/scenario_editor.h"

#include "base/error.h"

#include <algorithm>
#include <map>

namespace lamella {
namespace {

std::uint32_t& countIn(Scenario& scenario, Factor factor) {
    ModelSpec& spec = scenario.model.spec;
    const std::map<Factor, std::uint32_t*> counts{{Factor::Layers, &spec.layers},
                                                  {Factor::Heads, &spec.heads},
                                                  {Factor::KvHeads, &spec.kvHeads},
                                                  {Factor::HeadDim, &spec.headDim},
                                                  {Factor::Hidden, &spec.hidden},
                                                  {Factor::Ffn, &scenario.model.ffnWidth()},
                                                  {Factor::Vocab, &spec.vocab},
                                                  {Factor::Gpus, &scenario.deployment.gpus},
                                                  {Factor::Context, &scenario.load.context},
                                                  {Factor::Chats, &scenario.load.chats},
                                                  {Factor::PageSize, &scenario.load.pageTokens},
                                                  {Factor::Usable, &scenario.budget.usablePercent}};
    return *counts.at(factor);
}

/// `choices` rise from 1.
std::uint32_t largestChoiceUpTo(const std::vector<std::uint32_t>& choices, std::uint32_t wanted) {
    return *std::prev(std::ranges::upper_bound(choices, wanted));
}

} // namespace

std::uint32_t ScenarioEditor::count(Factor factor) const {
    Scenario scenario = scenario_;
    const std::uint32_t value = countIn(scenario, factor);
    return factor == Factor::PageSize && value == 0 ? defaultPageTokens(scenario.load.context) : value;
}

void ScenarioEditor::change(Factor factor, const std::function<void(Scenario&)>& edit) {
    Scenario next = scenario_;
    edit(next);
    if (factor == Factor::Heads) {
        next.model.spec.kvHeads = largestChoiceUpTo(kvHeadChoices(next.model.spec.heads), wantedKvHeads_);
    }
    if (factor != Factor::Gpus && !keepsSizer(factor)) {
        next.deployment.gpus = largestChoiceUpTo(gpuChoices(next.model, next.deployment.split), wantedGpus_);
    }
    propose(next, factor, false);
}

void ScenarioEditor::setCount(Factor factor, std::uint32_t value) {
    change(factor, [&](Scenario& next) { countIn(next, factor) = value; });
}

void ScenarioEditor::replace(const Scenario& scenario) {
    propose(scenario, Factor::Other, true);
}

void ScenarioEditor::startFrom(const PlannedModel& model, std::uint32_t context, CacheFormat cache) {
    Scenario next = scenario_;
    next.model = model;
    next.deployment.weightFormat.clear();
    next.deployment.gpus = largestChoiceUpTo(gpuChoices(model, next.deployment.split), wantedGpus_);
    next.load = {context, 1, cache, next.load.pageTokens, next.load.evicts};
    replace(next);
}

void ScenarioEditor::propose(const Scenario& scenario, Factor changed, bool isNew) {
    try {
        apply(scenario, changed);
    } catch (const Error& error) {
        onSettled(changed, error.what());
        return;
    }
    scenario_ = scenario;
    wantedKvHeads_ = isNew || changed == Factor::KvHeads ? scenario.model.spec.kvHeads : wantedKvHeads_;
    wantedGpus_ = isNew || changed == Factor::Gpus ? scenario.deployment.gpus : wantedGpus_;
    onSettled(changed, {});
}

} // namespace lamella
