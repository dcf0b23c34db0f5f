#include "analysis/memory/memory_outlook.h"

#include "base/arithmetic.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <map>
#include <set>

namespace lamella {
namespace {

constexpr std::uint32_t fitMapRows = 6;
constexpr std::uint32_t fitMapColumns = 7;
constexpr std::uint32_t fitMapSpan = 1U << (fitMapColumns - 1);

/// Plans each context once, for the curve and the map both.
class FootprintsByContext {
public:
    FootprintsByContext(const Sizer& sizer, const MemoryAnswers& answers)
        : sizer_(sizer), load_(answers.scenario.load), known_{{load_.context, answers.footprint}} {}

    const Footprint& at(std::uint32_t context) {
        if (!known_.contains(context)) {
            load_.context = context;
            known_[context] = sizer_.footprint(load_);
        }
        return known_.at(context);
    }

private:
    const Sizer& sizer_;
    ChatLoad load_;
    std::map<std::uint32_t, Footprint> known_;
};

/// One token's K and V in one layer, for one head.
std::uint64_t headTokenBytes(const PlannedModel& model, CacheFormat format) {
    const std::uint32_t keyDim = model.spec.headDim;
    return cacheRowBytes(format, keyDim) +
           cacheRowBytes(format, model.latent ? model.latent->valueDim : keyDim);
}

/// A figure that is only compared with the scenario's own must not refuse the scenario.
std::uint64_t cappedProduct(std::uint64_t bytes, std::uint32_t chats) {
    return std::min(bytes, 8 * maxPlannedBytes / chats) * chats;
}

/// Of the routed experts, if each chat's token chooses at random.
double shareOfExpertsRead(const PlannedModel& model, std::uint32_t chats) {
    const auto& experts = model.experts;
    return experts ? 1 - std::pow(1 - static_cast<double>(experts->active) / experts->routed, chats) : 0;
}

SharingChoice sharingWith(std::uint32_t kvHeads, const Sizer& sizer, const Scenario& scenario) {
    const PlannedModel& model = scenario.model;
    const ChatLoad& load = scenario.load;
    const bool byTensor = scenario.deployment.split == GpuSplit::Tensor;
    const auto rowBytes = [&](std::uint32_t heads) {
        return heads == 0 ? layerTokenBytes(model, load.cache) : heads * headTokenBytes(model, load.cache);
    };
    SharingChoice choice{.kvHeads = kvHeads,
                         .current = kvHeads == (model.latent ? 0 : model.spec.kvHeads),
                         .kvBytes =
                             cappedProduct(rowBytes(kvHeads) * model.spec.layers * load.context, load.chats)};
    const std::uint64_t rowBytesOnGpu = rowBytes(ceilDiv(kvHeads, byTensor ? scenario.deployment.gpus : 1));
    std::uint64_t rows = 0;
    // GPUs that share a layer read at the same time; those with layers of their own read in turn.
    for (const ModelShard& shard : std::span(sizer.shards()).first(byTensor ? 1 : sizer.shards().size())) {
        choice.stepBytes +=
            shard.alwaysReadBytes + std::llround(shard.routedBytes * shareOfExpertsRead(model, load.chats));
        rows += rowsInReach(model, shard.layers, load.context);
    }
    choice.stepBytes += cappedProduct(rows * rowBytesOnGpu, load.chats);
    choice.tokensPerSecond = static_cast<double>(scenario.budget.bandwidth) / choice.stepBytes;
    return choice;
}

std::vector<CurvePoint> curveUpTo(std::uint32_t end, const Sizer& sizer, const MemoryAnswers& answers,
                                  FootprintsByContext& footprints) {
    const ChatLoad& load = answers.scenario.load;
    // Workspace bends at short contexts and is straight at long ones, so halving puts the points where it
    // bends. An evicting cache bends where the window fills.
    std::set<std::uint32_t> contexts{1, load.context, std::clamp(answers.longestContext, 1U, end)};
    for (std::uint32_t context = end; context >= end / fitMapSpan; context /= 2) {
        contexts.insert(context);
    }
    for (std::uint32_t layer = 0; load.evicts && layer < sizer.model().spec.layers; ++layer) {
        contexts.insert(sizer.model().reachOf(layer, end));
    }
    std::vector<CurvePoint> curve;
    curve.reserve(contexts.size());
    for (const std::uint32_t context : contexts) {
        curve.push_back(curvePoint(sizer, load, footprints.at(context)));
    }
    return curve;
}

/// For drawing only: between the curve's planned points it interpolates.
std::vector<PageStep> pageStepsAlong(const std::vector<CurvePoint>& curve, std::uint32_t pageTokens) {
    constexpr std::uint32_t mostSteps = 64;
    const std::uint32_t end = curve.back().context;
    std::vector<PageStep> steps;
    if (end / pageTokens > mostSteps) {
        for (const CurvePoint& point : curve) {
            steps.push_back({point.context, static_cast<double>(point.share.totalBytes())});
        }
        return steps;
    }
    const auto between = [&](std::uint32_t context, const auto& part) {
        const auto after =
            std::ranges::lower_bound(curve.begin() + 1, curve.end() - 1, context, {}, &CurvePoint::context);
        const auto from = static_cast<double>(std::invoke(part, (after - 1)->share));
        const auto to = static_cast<double>(std::invoke(part, after->share));
        return from +
               (to - from) * (context - (after - 1)->context) / (after->context - (after - 1)->context);
    };
    for (std::uint32_t first = 1; first <= end; first += pageTokens) {
        const std::uint32_t last = first - 1 + pageTokens;
        for (const std::uint32_t context : {first, std::min(last, end)}) {
            steps.push_back(
                {context, between(context, &GpuShare::fixedBytes) + between(last, &GpuShare::kvBytes)});
        }
    }
    return steps;
}

std::vector<DepthPoint> cacheByLayers(const Scenario& scenario) {
    const ChatLoad& load = scenario.load;
    const std::uint64_t rowBytes = layerTokenBytes(scenario.model, load.cache);
    std::vector<DepthPoint> points;
    std::uint64_t rowsKept = 0;
    for (std::uint32_t layers = 1; layers <= std::max(128U, std::bit_ceil(scenario.model.spec.layers));
         ++layers) {
        rowsKept += scenario.model.reachOf(layers - 1, load.context);
        points.push_back({layers, cappedProduct(rowBytes * layers * load.context, load.chats),
                          cappedProduct(rowBytes * rowsKept, load.chats)});
    }
    return points;
}

std::vector<std::vector<FitCell>> fitMapFor(std::uint32_t curveEnd, const MemoryAnswers& answers,
                                            FootprintsByContext& footprints) {
    const Scenario& scenario = answers.scenario;
    // A small model fits everywhere up to its trained length, so the map reaches on towards where it stops.
    const std::uint64_t reach =
        std::min({std::uint64_t{answers.longestContext} * scenario.load.chats, mebibyte,
                  std::uint64_t{std::bit_floor(scenario.model.spec.trainedContext)} * fitMapSpan});
    const std::uint32_t longest = std::max(curveEnd, std::bit_ceil(static_cast<std::uint32_t>(reach)));
    const std::uint32_t mostChats = std::bit_ceil(std::min(scenario.load.chats, 1U << 31U));
    const std::uint32_t fewestChats = std::max(1U, mostChats >> (fitMapRows - 1));
    std::vector<std::vector<FitCell>> map(fitMapRows);
    for (std::uint32_t row = 0; row < fitMapRows; ++row) {
        const std::uint32_t chats = fewestChats << row;
        for (std::uint32_t context = longest / fitMapSpan; context <= longest; context *= 2) {
            const std::uint64_t total = footprints.at(context).fullestBytesWith(chats);
            map[row].push_back({context, chats, total, total <= scenario.budget.usableBytes()});
        }
    }
    return map;
}

} // namespace

const SharingChoice& MemoryAnswers::ownSharing() const {
    return *std::ranges::find(sharing, true, &SharingChoice::current);
}

MemoryAnswers answersFor(const Sizer& sizer, const Scenario& scenario) {
    const PlannedModel& model = scenario.model;
    const ChatLoad& load = scenario.load;
    const std::uint64_t usable = scenario.budget.usableBytes();
    MemoryAnswers answers{.scenario = scenario,
                          .footprint = sizer.footprint(load),
                          .parameters = parameterCounts(model),
                          .estimateReasons = sizer.estimateReasons(load),
                          .longestContext = sizer.longestContext(load, usable)};
    answers.mostChats = answers.footprint.mostChats(usable);
    answers.fits = load.chats <= answers.mostChats;
    const std::uint32_t rowValues = model.latent ? model.latent->cachedValues() : model.spec.headDim;
    answers.bytesPerValue = static_cast<double>(cacheRowBytes(load.cache, rowValues)) / rowValues;

    const std::vector<std::uint32_t> choices =
        model.latent ? std::vector{0U, model.spec.heads} : kvHeadChoices(model.spec.heads);
    for (const std::uint32_t kvHeads : std::vector(choices.rbegin(), choices.rend())) {
        answers.sharing.push_back(sharingWith(kvHeads, sizer, scenario));
    }
    const SharingChoice& multiHead = answers.sharing.front();
    answers.copiedLayerBytes = multiHead.current ? 0 : multiHead.kvBytes / model.spec.layers;
    return answers;
}

MemoryAnswers answersFor(const Scenario& scenario) {
    return answersFor(Sizer(scenario.model, scenario.deployment), scenario);
}

CurvePoint curvePoint(const Sizer& sizer, const ChatLoad& load, const Footprint& footprint) {
    const PlannedModel& onGpu = sizer.shards().front().model;
    const double growth = static_cast<double>(onGpu.spec.heads * headTokenBytes(onGpu, load.cache)) /
                          static_cast<double>(layerTokenBytes(onGpu, load.cache));
    const GpuShare& share = footprint.fullest();
    return {footprint.context, share, share.fixedBytes() + share.cacheBytes * growth};
}

std::vector<GpuHolding> holdingsOf(const Sizer& sizer, const Footprint& footprint) {
    const Deployment& deployment = sizer.deployment();
    const std::uint32_t copies =
        deployment.split == GpuSplit::Tensor ? ceilDiv(deployment.gpus, sizer.model().spec.kvHeads) : 1;
    std::vector<GpuHolding> holdings;
    for (const ModelShard& shard : sizer.shards()) {
        holdings.push_back(
            {shard.layers, shard.model.spec.kvHeads, copies, footprint.gpus.at(holdings.size())});
    }
    return holdings;
}

MemoryOutlook outlookFor(const Sizer& sizer, const Scenario& scenario) {
    MemoryOutlook outlook{answersFor(sizer, scenario)};
    FootprintsByContext footprints(sizer, outlook);
    const std::uint32_t end = std::bit_ceil(std::clamp(
        std::max(scenario.load.context, scenario.model.spec.trainedContext), fitMapSpan, maxContext));
    outlook.curve = curveUpTo(end, sizer, outlook, footprints);
    outlook.pageSteps = pageStepsAlong(outlook.curve, footprints.at(end).pageTokens);
    outlook.byLayers = cacheByLayers(scenario);
    outlook.gpus = holdingsOf(sizer, outlook.footprint);
    outlook.fitMap = fitMapFor(end, outlook, footprints);
    return outlook;
}

} // namespace lamella
