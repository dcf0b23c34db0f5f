#include "plan/plan.h"

#include "base/arithmetic.h"
#include "base/panel.h"

#include <algorithm>
#include <numeric>

namespace lamella {
namespace {

/// A multiple of what drivers round a buffer to, so that they ask for exactly the planned size.
constexpr std::uint64_t allocationGranule = 4096;
constexpr std::uint64_t weightAlignment = 256;
constexpr std::uint64_t preferredBlockBytes = std::uint64_t{1} << 30U;
/// Weights and results larger than this travel in several pieces.
constexpr std::uint64_t transferWindowBytes = std::uint64_t{16} << 20U;

void placeWeights(std::span<const Weight> weights, const DeviceTraits& traits, MemoryPlan& plan) {
    const std::uint64_t blockLimit = std::min(preferredBlockBytes, traits.largestAllocation);
    plan.weights.reserve(weights.size());
    for (const Weight& weight : weights) {
        const DType type = weight.isVector ? DType::F32 : weight.type;
        const bool inPanels = traits.isProcessor && !weight.isVector;
        plan.weightBytes += weight.bytes();
        if (inPanels && (!isQuantised(type) || weight.lookupOnly)) {
            plan.weights.push_back({.type = type, .inPlace = true});
            plan.mappedBytes += weight.bytes();
            continue;
        }
        const std::uint64_t stride = inPanels ? panelBytes(type, weight.columns)
                                              : roundUp(packedRowBytes(type, weight.columns), wideLoadBytes);
        const std::uint64_t bytes =
            roundUp(ceilDiv(weight.rows, inPanels ? panelRows : 1) * stride, weightAlignment);
        if (plan.weightBlocks.empty() || plan.weightBlocks.back() + bytes > blockLimit) {
            plan.weightBlocks.push_back(0);
        }
        const auto block = static_cast<std::uint32_t>(plan.weightBlocks.size() - 1);
        plan.weights.push_back({block, plan.weightBlocks.back(), stride, type});
        plan.weightBlocks.back() += bytes;
    }
    for (std::uint64_t& bytes : plan.weightBlocks) {
        bytes = roundUp(bytes, allocationGranule);
    }
}

} // namespace

std::uint64_t CacheShape::bytesPerToken() const {
    return std::uint64_t{2} * layers * kvHeads * bytesOf(type, headDim);
}

std::uint64_t CacheShape::rowBytes() const {
    return packedRowBytes(type, headDim);
}

std::uint64_t CacheShape::pageBytes() const {
    return roundUp(rowOffset(firstLayer + layers, false, 0, 0), allocationGranule);
}

std::uint64_t CacheShape::rowOffset(std::uint32_t layer, bool value, std::uint32_t kvHead,
                                    std::uint32_t slot) const {
    const std::uint64_t plane = std::uint64_t{2} * (layer - firstLayer) + (value ? 1 : 0);
    return ((plane * kvHeads + kvHead) * pageTokens + slot) * rowBytes();
}

std::uint64_t MemoryPlan::workspaceBytes() const {
    const std::uint64_t alignment =
        std::reduce(weightBlocks.begin(), weightBlocks.end()) + mappedBytes - weightBytes;
    return alignment + scratchBytes + resultBytes + replayPageBytes + transferBytes;
}

MemoryPlan joined(MemoryPlan first, const MemoryPlan& second) {
    const std::uint64_t cacheBytes = first.cacheBytes() + second.cacheBytes();
    first.weightBytes += second.weightBytes;
    first.mappedBytes += second.mappedBytes;
    first.weightBlocks.insert(first.weightBlocks.end(), second.weightBlocks.begin(),
                              second.weightBlocks.end());
    first.weights.clear();
    first.cache.layers += second.cache.layers;
    // Each device pads its own part of a page.
    first.scratchBytes += second.scratchBytes + cacheBytes - first.cacheBytes();
    first.resultBytes += second.resultBytes;
    first.replayPageBytes += second.replayPageBytes;
    first.transferBytes += second.transferBytes;
    return first;
}

MemoryPlan plan(const Demand& demand, const DeviceTraits& traits) {
    MemoryPlan plan{.cache = demand.cache, .pages = demand.pages};
    placeWeights(demand.weights, traits, plan);
    std::uint64_t inputBytes = 0;
    for (const PassLayout& pass : demand.passes) {
        plan.scratchBytes = std::max(plan.scratchBytes, roundUp(pass.scratchBytes, allocationGranule));
        plan.resultBytes = std::max(plan.resultBytes, roundUp(pass.resultBytes, allocationGranule));
        inputBytes = std::max(inputBytes, pass.inputBytes);
    }
    plan.replayPageBytes = demand.replays ? demand.cache.pageBytes() : 0;
    const std::uint64_t weightBytes = std::reduce(plan.weightBlocks.begin(), plan.weightBlocks.end());
    const std::uint64_t window = std::min(transferWindowBytes, std::max(weightBytes, plan.resultBytes));
    plan.transferBytes = traits.isProcessor ? 0 : roundUp(inputBytes + window, allocationGranule);
    return plan;
}

} // namespace lamella
