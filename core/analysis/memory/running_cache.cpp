#include "analysis/memory/running_cache.h"

#include "base/arithmetic.h"
#include "session/session.h"

#include <algorithm>
#include <utility>

namespace lamella {

RunningCache runningCache(const CacheShape& cache, std::uint32_t context, std::uint32_t tokens) {
    const std::uint32_t pages = ceilDiv(tokens, cache.pageTokens);
    return {.tokens = tokens,
            .context = context,
            .pageTokens = cache.pageTokens,
            .pages = pages,
            .bytesPerToken = cache.bytesPerToken(),
            .usedBytes = cache.bytesPerToken() * tokens,
            .pagedBytes = cache.pageBytes() * pages,
            .fullBytes = cache.pageBytes() * ceilDiv(context, cache.pageTokens)};
}

std::vector<LayerCache> cacheByLayer(const ModelSpec& spec, const RunningCache& cache) {
    const std::uint64_t rowBytes = cache.bytesPerToken / spec.layers;
    std::vector<LayerCache> layers;
    for (std::uint32_t layer = 0; layer < spec.layers; ++layer) {
        const std::uint32_t window = spec.windowOf(layer);
        const std::uint32_t seen = window == 0 ? cache.tokens : std::min(cache.tokens, window);
        layers.push_back({rowBytes * seen, rowBytes * (cache.tokens - seen),
                          (cache.pagedBytes - cache.usedBytes) / spec.layers, cache.fullBytes / spec.layers});
    }
    return layers;
}

void CacheHistory::record(double clockSeconds, const RunningCache& cache, const MemoryReport& report) {
    constexpr std::size_t mostSamples = 1024;
    const std::uint64_t others = report.plan.totalBytes() - report.plan.cacheBytes();
    double pause =
        std::clamp(clockSeconds - std::exchange(lastClock_, clockSeconds), 0.0, longestPauseSeconds);
    if (!samples_.empty() && samples_.back().allocatedBytes == 0) {
        // Time starts with the first page.
        samples_.resize(1);
        pause = 0;
    }
    if (samples_.size() == mostSamples) {
        for (std::size_t index = 0; index < mostSamples / 2; ++index) {
            samples_[index] = samples_[index == 0 ? 0 : 2 * index + 1];
        }
        samples_.resize(mostSamples / 2);
    }
    samples_.push_back({.seconds = samples_.empty() ? 0 : samples_.back().seconds + pause,
                        .tokens = cache.tokens,
                        .usedBytes = cache.usedBytes,
                        .allocatedBytes = report.allocatedBytes - std::min(report.allocatedBytes, others),
                        .plannedBytes = report.plan.cacheBytes()});
}

} // namespace lamella
