#include "backend/vulkan/tuning.h"

namespace lamella::vulkan {

Tuning tuningFor(DeviceKind kind, const std::optional<MatrixCores>& matrixCores) {
    if (kind == DeviceKind::Software) {
        // Loads, barriers and workgroups are all dear, so a few threads each do much. Its matrix
        // cores are only emulated.
        return {.traits = {.prefillRows = 128, .parallelGroups = 4, .attentionSpan = 1024},
                .threads = 32,
                .smallMatVec = {8, 8, 1},
                .largeMatVec = {8, 8, 1},
                .largeMatVecOutputs = 0,
                .matMulTiles = {{8, 8, 16, 12, 4}, {8, 8, 8, 8, 4}, {2, 8, 8, 8, 2}},
                .matMulFewestGroups = 1,
                .decodeAttention = {16, 2, 2, 1},
                .prefillAttention = {8, 4, 2, 1},
                .submissionWork = 200'000'000,
                .memoryBoundCost = 4};
    }
    // Measured on an H200. An integrated GPU takes the same tiles, in fewer workgroups.
    const bool discrete = kind == DeviceKind::Discrete;
    return {.traits = discrete ? DeviceTraits{} : DeviceTraits{.parallelGroups = 64, .attentionSpan = 2048},
            .threads = 256,
            .smallMatVec = {256, 1, 4},
            .largeMatVec = {32, 2, 4},
            .largeMatVecOutputs = discrete ? 16384U : 2048U,
            .matrixCores = matrixCores,
            .matMulTiles = matrixCores ? std::vector<MatMulTile>{{2, 4, 4, 2, 4}, {2, 2, 2, 2, 8}}
                                       : std::vector<MatMulTile>{{8, 16, 8, 4, 2}, {8, 16, 4, 4, 4}},
            .matMulFewestGroups = discrete ? 256U : 16U,
            .decodeAttention = {64, 1, 2, 8},
            .prefillAttention = {64, 2, 2, 4},
            .submissionWork = discrete ? 100'000'000'000U : 10'000'000'000U,
            .memoryBoundCost = 16};
}

} // namespace lamella::vulkan
