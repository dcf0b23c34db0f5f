#pragma once

#include "llama/model_spec.h"
#include "plan/memory_plan.h"

#include <cstdint>
#include <vector>

namespace lamella {

struct MemoryReport;

/// The cache of a chat that is running.
struct RunningCache {
    std::uint32_t tokens = 0;
    std::uint32_t context = 0;
    std::uint32_t pageTokens = 0;
    std::uint32_t pages = 0;
    std::uint64_t bytesPerToken = 0;
    /// What the tokens fill.
    std::uint64_t usedBytes = 0;
    /// The pages that they are in.
    std::uint64_t pagedBytes = 0;
    /// The pages of a full context.
    std::uint64_t fullBytes = 0;
};

RunningCache runningCache(const CacheShape& cache, std::uint32_t context, std::uint32_t tokens);

/// One layer's part of a running chat's pages.
struct LayerCache {
    /// The rows that the next token can see, and those that a window hides.
    std::uint64_t seenBytes = 0;
    std::uint64_t hiddenBytes = 0;
    std::uint64_t emptyBytes = 0;
    /// The layer's pages at a full context.
    std::uint64_t fullBytes = 0;
};

std::vector<LayerCache> cacheByLayer(const ModelSpec& spec, const RunningCache& cache);

/// The cache at one moment. Pages that the chat has no use for, such as an experiment's, count too.
struct CacheSample {
    double seconds = 0;
    std::uint32_t tokens = 0;
    std::uint64_t usedBytes = 0;
    /// Counted at the allocation calls.
    std::uint64_t allocatedBytes = 0;
    std::uint64_t plannedBytes = 0;
};

/// A session's cache over time, in a bounded number of samples.
class CacheHistory {
public:
    /// A pause is recorded as at most this long, or waiting for the user would be all that shows.
    static constexpr double longestPauseSeconds = 1;

    /// `clockSeconds` is from any fixed moment.
    void record(double clockSeconds, const RunningCache& cache, const MemoryReport& report);
    const std::vector<CacheSample>& samples() const { return samples_; }

private:
    std::vector<CacheSample> samples_;
    double lastClock_ = 0;
};

} // namespace lamella
