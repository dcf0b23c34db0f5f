#pragma once

#include "backend/device.h"
#include "plan/memory_plan.h"

#include <vector>

namespace lamella::vulkan {

struct MatVecShape {
    std::uint32_t mostThreads;
    std::uint32_t pairs;
    /// Loads that a thread issues together.
    std::uint32_t mostBatched;
};

struct MatMulTile {
    std::uint32_t threadsDown;
    std::uint32_t threadsAcross;
    std::uint32_t threadRows;
    std::uint32_t threadOutputs;
    std::uint32_t stagedChunks;

    std::uint32_t rows() const { return threadsDown * threadRows; }
    std::uint32_t weightRows() const { return threadsAcross * threadOutputs; }
};

struct AttentionTile {
    std::uint32_t threads;
    std::uint32_t threadKeys;
    /// Fours of queries.
    std::uint32_t mostQuads;
    /// Loads that a thread issues together.
    std::uint32_t mostBatched;
};

/// The sizes that suit a kind of device. Every kernel is right at any of them.
struct Tuning {
    DeviceTraits traits;
    /// For the kernels that only pass over their values.
    std::uint32_t threads;

    /// For a small matrix, whose time is the latency of its loads, and for a large one.
    MatVecShape smallMatVec;
    MatVecShape largeMatVec;
    std::uint32_t largeMatVecOutputs;

    /// Largest first.
    std::vector<MatMulTile> matMulTiles;
    /// A smaller tile is chosen when a larger one would make fewer workgroups than this.
    std::uint32_t matMulFewestGroups;

    AttentionTile decodeAttention;
    AttentionTile prefillAttention;

    /// Multiply-adds that take about 50 ms on a modest device of the kind.
    std::uint64_t submissionWork;
    /// What a multiply-add costs when it waits for memory, as in decode.
    std::uint64_t memoryBoundCost;
};

Tuning tuningFor(DeviceKind kind);

} // namespace lamella::vulkan
