#pragma once

#include "backend/device.h"
#include "plan/memory_plan.h"

#include <optional>
#include <vector>

namespace lamella::vulkan {

struct MatVecShape {
    std::uint32_t mostThreads;
    std::uint32_t pairs;
    /// Loads that a thread issues together.
    std::uint32_t mostBatched;
};

/// What a device's matrix cores multiply at once: half-precision operands into float32 sums.
struct MatrixCores {
    std::uint32_t rows;
    std::uint32_t outputs;
    std::uint32_t depth;
    /// The subgroup width to run them at.
    std::uint32_t lanes;
};

/// Workers are threads that keep single sums, or subgroups that keep the matrix cores' matrices of them.
struct MatMulTile {
    std::uint32_t workersDown;
    std::uint32_t workersAcross;
    std::uint32_t sumsDown;
    std::uint32_t sumsAcross;
    std::uint32_t stagedChunks;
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

    std::optional<MatrixCores> matrixCores;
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

Tuning tuningFor(DeviceKind kind, const std::optional<MatrixCores>& matrixCores);

} // namespace lamella::vulkan
