#pragma once

#include "backend/backend.h"
#include "backend/vulkan/abilities.h"
#include "plan/memory_plan.h"

#include <array>
#include <vector>

namespace lamella::vulkan {

struct MatVecShape {
    std::uint32_t mostThreads;
    std::uint32_t pairs;
    /// Loads that a thread issues together.
    std::uint32_t mostBatched;
    /// For the integer kernel: the threads that share out a row's columns.
    std::uint32_t teamThreads = 0;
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

struct MatrixAttentionTile {
    std::uint32_t subgroups;
    std::uint32_t keys;
};

/// The kernels and sizes that suit a device. Every kernel is right at any size. Lists of tiles start with the
/// largest.
struct Tuning {
    DeviceTraits traits;
    Abilities abilities;
    /// For the kernels that only pass over their values.
    std::uint32_t threads;

    /// For a small matrix, whose time is the latency of its loads, and for a large one.
    std::array<MatVecShape, 2> matVec;
    std::array<MatVecShape, 2> integerMatVec;
    std::uint32_t largeMatVecOutputs;

    std::vector<MatMulTile> matMulTiles;
    std::vector<MatMulTile> integerTiles;
    std::vector<MatMulTile> matrixTiles;
    /// A smaller tile is chosen when a larger one would make fewer workgroups than this.
    std::uint32_t fewestGroups;
    std::uint32_t fewestMatrixGroups;

    AttentionTile decodeAttention;
    AttentionTile prefillAttention;
    std::vector<MatrixAttentionTile> matrixAttention;
    /// Slices of attention that a thread loads together, when it joins them.
    std::uint32_t joinBatch;

    /// Multiply-adds that take about 50 ms on a modest device of the kind.
    std::uint64_t submissionWork;
    /// What a multiply-add costs when it waits for memory, as in decode.
    std::uint64_t memoryBoundCost;
    /// How many of them matrix cores do in the time of one.
    std::uint64_t matrixGain = 1;

    /// This decides a product's kernel.
    Rounding productRounding(PassKind kind, bool quantised) const;
    /// Those that fit a prefill with such heads and such a cache.
    std::vector<MatrixAttentionTile> matrixAttentionFor(std::uint32_t headDim, DType cacheType) const;
};

Tuning tuningFor(DeviceKind kind, const Abilities& abilities);

} // namespace lamella::vulkan
