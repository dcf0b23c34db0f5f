#pragma once

#include "base/dtype.h"

#include <cstdint>
#include <vector>

namespace lamella {

/// What the planner needs to know of a device. The defaults describe a discrete GPU.
struct DeviceTraits {
    std::uint64_t largestAllocation = std::uint64_t{1} << 32U;
    std::uint32_t prefillRows = 512;
    /// About how many workgroups keep the device busy.
    std::uint32_t parallelGroups = 512;
    /// The most cache rows that one attention workgroup may read.
    std::uint32_t attentionSpan = 8192;
    /// The processor reads floating-point weights in their file, holds quantised ones in panels, and
    /// transfers nothing.
    bool isProcessor = false;
};

/// A page holds `pageTokens` rows for each layer, for K and V, and for each KV head, in that nesting.
struct CacheShape {
    std::uint32_t layers = 0;
    std::uint32_t kvHeads = 0;
    std::uint32_t headDim = 0;
    DType type = DType::F16;
    std::uint32_t pageTokens = 0;
    /// Of the model's layers, where a device holds only some.
    std::uint32_t firstLayer = 0;

    /// The formula, with no padding: 2 x layers x KV heads x head size x bytes.
    std::uint64_t bytesPerToken() const;
    /// One head's K or V for one token, as stored.
    std::uint64_t rowBytes() const;
    std::uint64_t pageBytes() const;
    std::uint64_t rowOffset(std::uint32_t layer, bool value, std::uint32_t kvHead, std::uint32_t slot) const;
};

struct WeightPlacement {
    std::uint32_t block = 0;
    std::uint64_t offset = 0;
    /// From one row, or one panel, to the next.
    std::uint64_t stride = 0;
    DType type = DType::F32;
    /// In no block: it is read where its file has it.
    bool inPlace = false;
};

/// Every allocation that a session makes. The back end allocates exactly these.
struct MemoryPlan {
    /// The file's tensors, tied ones once.
    std::uint64_t weightBytes = 0;
    std::vector<std::uint64_t> weightBlocks;
    std::vector<WeightPlacement> weights;
    /// The weights that are read in place.
    std::uint64_t mappedBytes = 0;

    CacheShape cache;
    std::uint64_t pages = 0;

    /// Inputs and activations, reused by every pass.
    std::uint64_t scratchBytes = 0;
    /// What a pass hands back: logits, or an inspected token's taps.
    std::uint64_t resultBytes = 0;
    /// The page that takes a replayed token's own K and V; 0 until a token is inspected.
    std::uint64_t replayPageBytes = 0;
    /// The host-visible buffer that everything travels through.
    std::uint64_t transferBytes = 0;

    /// Whole pages.
    std::uint64_t cacheBytes() const { return pages * cache.pageBytes(); }
    /// All that is neither `weightBytes` nor `cacheBytes()`, the weights' alignment included.
    std::uint64_t workspaceBytes() const;
    std::uint64_t totalBytes() const { return weightBytes + cacheBytes() + workspaceBytes(); }
};

/// The totals of two devices that hold consecutive layers, as if they were one.
MemoryPlan joined(MemoryPlan first, const MemoryPlan& second);

} // namespace lamella
