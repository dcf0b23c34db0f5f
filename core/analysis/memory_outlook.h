#pragma once

#include "analysis/sizing.h"

#include <cstdint>
#include <vector>

namespace lamella {

struct CurvePoint {
    Footprint footprint;
    /// The total if every query head had K and V of its own in the cache.
    std::uint64_t multiHeadBytes = 0;
};

struct SharingChoice {
    std::uint32_t kvHeads = 0;
    std::uint64_t kvBytes = 0;
};

struct FitCell {
    std::uint32_t context = 0;
    std::uint32_t chats = 0;
    std::uint64_t totalBytes = 0;
    bool fits = false;
};

/// One load against one budget, and its neighbours: all that the Memory page draws.
struct MemoryOutlook {
    ModelSpec spec;
    ChatLoad load;
    std::uint64_t budget = 0;

    Footprint footprint;
    bool fits = false;
    std::uint32_t longestContext = 0;
    std::uint32_t mostChats = 0;
    /// The formula's last factor.
    double bytesPerValue = 0;

    /// From one token up to a power of two that covers both the load's context and the trained one.
    std::vector<CurvePoint> curve;

    /// Multi-head, the model's own, and one KV head, each once.
    std::vector<SharingChoice> sharing;
    /// How many times more a decode step would read with a multi-head cache.
    double multiHeadStepRatio = 1;

    /// A row for each number of chats and a column for each context; both double from one to the next.
    std::vector<std::vector<FitCell>> fitMap;
};

MemoryOutlook outlookFor(const Sizer& sizer, const ChatLoad& load, std::uint64_t budget);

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

} // namespace lamella
