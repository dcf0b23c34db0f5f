#include "analysis/sizing.h"

#include "base/arithmetic.h"
#include "base/error.h"

#include <algorithm>

namespace lamella {
namespace {

std::uint32_t pageTokensFor(const Demand& demand) {
    return demand.pageTokens != 0 ? demand.pageTokens : defaultPageTokens(demand.context);
}

/// Divides, because the product may not fit in 64 bits.
bool cacheWithin(const CacheShape& cache, const Demand& demand, std::uint64_t limit) {
    const std::uint64_t pages = std::uint64_t{ceilDiv(demand.context, cache.pageTokens)} * demand.chats;
    return pages <= limit / cache.pageTokens / (cache.pageBytes() / cache.pageTokens);
}

/// A count that fits while the next does not, or 0, or `limit`.
template <typename Fits>
std::uint32_t largestThatFits(std::uint64_t limit, const Fits& fits) {
    std::uint64_t fitting = 0;
    std::uint64_t tooLarge = limit + 1;
    while (tooLarge - fitting > 1) {
        const std::uint64_t middle = (fitting + tooLarge) / 2;
        (fits(static_cast<std::uint32_t>(middle)) ? fitting : tooLarge) = middle;
    }
    return static_cast<std::uint32_t>(fitting);
}

} // namespace

Sizer::Sizer(const ModelSpec& spec, const std::vector<Weight>& weights, const DeviceTraits& traits)
    : spec_(spec), planner_(spec, weights, traits) {
    for (const Weight& weight : weights) {
        const bool oneRowRead = weight.id.role == WeightRole::Embedding && !spec.tiedEmbeddings;
        stepWeightBytes_ += oneRowRead ? weight.rowBytes() : weight.bytes();
    }
}

CacheShape Sizer::cacheFor(std::uint32_t kvHeads, const Demand& demand) const {
    return {spec_.layers, kvHeads, spec_.headDim, demand.kvType, pageTokensFor(demand)};
}

std::uint64_t Sizer::kvBytesWith(std::uint32_t kvHeads, const Demand& demand) const {
    const CacheShape cache = cacheFor(kvHeads, demand);
    if (!cacheWithin(cache, demand, maxPlannedBytes)) {
        throw Error(fmt::format("That KV cache is over {}, the most that Lamella plans.",
                                formatBytes(maxPlannedBytes)),
                    "Use a shorter context or fewer chats.");
    }
    return cache.bytesPerToken() * demand.context * demand.chats;
}

std::uint64_t Sizer::stepBytesWith(std::uint32_t kvHeads, const Demand& demand) const {
    return stepWeightBytes_ + kvBytesWith(kvHeads, demand);
}

Footprint Sizer::footprint(const Demand& demand) const {
    const std::uint64_t kvBytes = kvBytesWith(spec_.kvHeads, demand);
    Demand windowed = demand;
    if (spec_.slidingWindow != 0) {
        windowed.context = std::min(demand.context, spec_.slidingWindow);
    }
    const MemoryPlan plan =
        planner_.plan(Workload::full(demand.context, demand.chats, demand.kvType, demand.pageTokens));
    return {.weightBytes = plan.weightBytes,
            .workspaceBytes = plan.workspaceBytes(),
            .cacheBytes = plan.cacheBytes(),
            .kvBytes = kvBytes,
            .kvBytesWindowed = kvBytesWith(spec_.kvHeads, windowed),
            .cache = plan.cache};
}

bool Sizer::fits(const Demand& demand, std::uint64_t budget) const {
    return cacheWithin(cacheFor(spec_.kvHeads, demand), demand, std::min(budget, maxPlannedBytes)) &&
           footprint(demand).totalBytes() <= budget;
}

std::uint32_t Sizer::longestContext(const Demand& demand, std::uint64_t budget) const {
    return largestThatFits(maxContext, [&](std::uint32_t context) {
        Demand trial = demand;
        trial.context = context;
        trial.context = roundUp(context, pageTokensFor(trial));
        return trial.context <= maxContext && fits(trial, budget);
    });
}

std::uint32_t Sizer::mostChats(const Demand& demand, std::uint64_t budget) const {
    return largestThatFits(UINT32_MAX, [&](std::uint32_t chats) {
        Demand trial = demand;
        trial.chats = chats;
        return fits(trial, budget);
    });
}

std::vector<std::uint32_t> kvHeadChoices(std::uint32_t heads) {
    std::vector<std::uint32_t> choices;
    for (std::uint32_t count = 1; count <= heads; ++count) {
        if (heads % count == 0) {
            choices.push_back(count);
        }
    }
    return choices;
}

} // namespace lamella
