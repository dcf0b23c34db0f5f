#include "session/model_planner.h"

#include "base/arithmetic.h"
#include "base/error.h"
#include "base/wording.h"
#include "llama/forward.h"
#include "plan/plan.h"
#include "program/fusion.h"

#include <algorithm>
#include <bit>

namespace lamella {
namespace {

void keepWeightsOf(Range layers, const ModelSpec& spec, std::vector<Weight>& weights) {
    const bool predicts = layers.end == spec.layers;
    const auto givesLogits = [&](const Weight& weight) {
        return predicts && weight.id.role == spec.unembedding();
    };
    std::erase_if(weights, [&](const Weight& weight) {
        switch (weight.id.role) {
        case WeightRole::Embedding:
            return layers.begin != 0 && !givesLogits(weight);
        case WeightRole::FinalNorm:
        case WeightRole::Unembedding:
            return !predicts;
        default:
            return !layers.contains(weight.id.layer);
        }
    });
    for (Weight& weight : weights) {
        weight.lookupOnly = weight.id.role == WeightRole::Embedding && !givesLogits(weight);
    }
}

} // namespace

std::uint32_t defaultPageTokens(std::uint32_t context) {
    // A page is an allocation, and some drivers allow only 4,096 of those.
    constexpr std::uint32_t mostPages = 1024;
    return std::max(64U, std::bit_ceil(ceilDiv(context, mostPages)));
}

Workload Workload::full(std::uint32_t context, std::uint32_t chats, DType kvType, std::uint32_t pageTokens) {
    const std::uint32_t page = pageTokens == 0 ? defaultPageTokens(context) : pageTokens;
    return {.context = context,
            .kvType = kvType,
            .pageTokens = page,
            .pages = std::uint64_t{ceilDiv(context, page)} * chats,
            .inspectedPositions = context};
}

std::uint32_t layerAfter(TapId tap, const ModelSpec& spec) {
    return tap.tap == Tap::Embedding ? 1 : infoOf(tap.tap).inBlock ? tap.layer + 1 : spec.layers;
}

ModelPlanner::ModelPlanner(ModelSpec spec, std::vector<Weight> weights, DeviceTraits traits, Range layers)
    : spec_(std::move(spec)), weights_(std::move(weights)),
      traits_(traits), layers_{layers.begin, std::min(layers.end, spec_.layers)} {
    keepWeightsOf(layers_, spec_, weights_);
    const auto keep = [&](PassRole role, const PassRecipe& recipe) {
        const auto floating = std::make_shared<const Program>(record(recipe, DType::F16));
        programs_.at(static_cast<std::size_t>(role)) = {
            floating, recipe.kind == PassKind::Prefill
                          ? floating
                          : std::make_shared<const Program>(record(recipe, DType::Q8_0))};
    };
    keep(PassRole::Prefill, {.kind = PassKind::Prefill});
    keep(PassRole::Decode, {.probes = {{.at = {Tap::Logits}}}});
    keep(PassRole::Replay, {.probes = captureAll(spec_)});
    if (traits_.isProcessor && layers_.end - layers_.begin == spec_.layers) {
        keep(PassRole::ShortPrompt, {.probes = {{.at = {Tap::ResidualOut, spec_.layers - 1}}}});
    }
}

Program ModelPlanner::record(const PassRecipe& recipe, DType kvType) const {
    std::vector<Probe> probes = recipe.probes;
    if (layers_.end < std::min(recipe.layers.end, spec_.layers)) {
        probes.push_back({.at = {Tap::ResidualOut, layers_.end - 1}});
    }
    const Range own{std::max(recipe.layers.begin, layers_.begin), std::min(recipe.layers.end, layers_.end)};
    return fuse(recordForward(spec_, weights_, recipe.kind, probes, own), kvType);
}

const std::shared_ptr<const Program>& ModelPlanner::program(PassRole role, DType kvType) const {
    return programs_.at(static_cast<std::size_t>(role)).at(isQuantised(kvType) ? 1 : 0);
}

PassLimits ModelPlanner::limits(PassRole role, const Workload& workload) const {
    PassLimits limits{.context = std::max(workload.context, 1U)};
    if (role == PassRole::Prefill) {
        limits.rows = std::min(traits_.prefillRows, limits.context);
    } else if (role == PassRole::Replay) {
        limits.capturedPositions = roundUp(workload.inspectedPositions, workload.pageTokens);
    } else if (role == PassRole::ShortPrompt) {
        limits.rows = shortPromptRows;
    }
    return limits;
}

MemoryPlan ModelPlanner::plan(const Workload& workload) const {
    return plan(workload, {}, workload.inspectedPositions > 0);
}

MemoryPlan ModelPlanner::plan(const Workload& workload, const PassLayout& other, bool replays) const {
    if (std::ranges::find(cacheTypes, workload.kvType) == cacheTypes.end()) {
        throw Error(Core::tr("A cache cannot be stored as {}.", nameOf(workload.kvType)),
                    Core::tr("Use f32, f16, bf16 or q8_0."));
    }
    std::vector<PassLayout> passes{other};
    for (const PassRole role :
         {PassRole::Prefill, PassRole::Decode, PassRole::Replay, PassRole::ShortPrompt}) {
        if (program(role, workload.kvType) && (role != PassRole::Replay || workload.inspectedPositions > 0)) {
            passes.push_back(layOut(*program(role, workload.kvType), limits(role, workload),
                                    workload.pageTokens, traits_));
        }
    }
    const CacheShape cache{layers_.end - layers_.begin, spec_.kvHeads, spec_.headDim, workload.kvType,
                           workload.pageTokens,         layers_.begin};
    return lamella::plan({weights_, cache, workload.pages, replays, passes}, traits_);
}

} // namespace lamella
