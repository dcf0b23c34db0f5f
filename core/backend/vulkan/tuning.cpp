#include "backend/vulkan/tuning.h"

namespace lamella::vulkan {

Tuning tuningFor(DeviceKind kind) {
    if (kind == DeviceKind::Software) {
        // Loads, barriers and workgroups are all dear, so a few threads each do much.
        return {.traits = {.prefillRows = 128, .parallelGroups = 4, .attentionSpan = 1024},
                .threads = 32,
                .matVecFewestThreads = 8,
                .matVecMostThreads = 8,
                .matVecThreadChunks = 1,
                .matVecPairs = 8,
                .matMulTiles = {{8, 8, 8, 8, 4}, {2, 8, 8, 8, 2}},
                .matMulFewestGroups = 1,
                .decodeAttention = {16, 2, 2},
                .prefillAttention = {16, 2, 4},
                .submissionWork = 200'000'000,
                .memoryBoundCost = 4};
    }
    const bool discrete = kind == DeviceKind::Discrete;
    return {.traits = discrete ? DeviceTraits{} : DeviceTraits{.parallelGroups = 64, .attentionSpan = 2048},
            .threads = 256,
            .matVecFewestThreads = 64,
            .matVecMostThreads = 256,
            .matVecThreadChunks = 2,
            .matVecPairs = 2,
            .matMulTiles = {{16, 16, 8, 8, 2}, {8, 16, 8, 4, 4}, {8, 16, 4, 2, 8}},
            .matMulFewestGroups = discrete ? 128U : 16U,
            .decodeAttention = {128, 1, 2},
            .prefillAttention = {64, 2, 4},
            .submissionWork = discrete ? 100'000'000'000U : 10'000'000'000U,
            .memoryBoundCost = 16};
}

} // namespace lamella::vulkan
