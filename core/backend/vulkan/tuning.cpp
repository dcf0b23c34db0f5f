#include "backend/vulkan/tuning.h"

#include <shader_constants.h>

namespace lamella::vulkan {
namespace {

/// As matmul_cooperative.comp stages its operands.
std::uint32_t sharedBytesOf(const MatMulTile& tile, const MatrixCores& cores) {
    const std::uint32_t lines =
        tile.workersDown * tile.sumsDown * cores.rows + tile.workersAcross * tile.sumsAcross * cores.outputs;
    return lines * (tile.stagedChunks + 1) * WIDE_LOAD;
}

/// As cooperative_attention.glsl stages K and V, and attention_cooperative.comp each query's line.
std::uint32_t sharedBytesOf(const MatrixAttentionTile& tile, const MatrixCores& cores,
                            std::uint32_t headDim) {
    constexpr std::uint32_t forTheRest = 64;
    const std::uint32_t queryBytes = cores.secondVersion ? 0 : 6 * cores.outputs + 2 * WIDE_LOAD + 4;
    return 2 * tile.keys * (headDim / CHUNK + 1) * WIDE_LOAD + cores.rows * cores.outputs * 4 +
           tile.subgroups * cores.rows * queryBytes + forTheRest;
}

} // namespace

Rounding Tuning::productRounding(PassKind kind, bool quantised) const {
    if (kind == PassKind::Prefill && abilities.matrixCores) {
        return Rounding::Half;
    }
    if (!quantised || !abilities.integerDots) {
        return Rounding::None;
    }
    return kind == PassKind::Prefill ? Rounding::Byte : Rounding::TwoBytes;
}

std::vector<MatrixAttentionTile> Tuning::matrixAttentionFor(std::uint32_t headDim, DType cacheType) const {
    // A wider head's queries and sums would not stay in registers.
    constexpr std::uint32_t widestHead = 128;
    const std::optional<MatrixCores>& cores = abilities.matrixCores;
    // The other types of cache are chosen for a range that halves lack.
    if (!cores || cores->outputs != cores->depth || headDim % cores->depth != 0 || headDim > widestHead ||
        (cacheType != DType::F16 && cacheType != DType::Q8_0)) {
        return {};
    }
    std::vector<MatrixAttentionTile> tiles = matrixAttention;
    std::erase_if(tiles, [&](const MatrixAttentionTile& tile) {
        return sharedBytesOf(tile, *cores, headDim) > abilities.sharedBytes;
    });
    return tiles;
}

Tuning tuningFor(DeviceKind kind, const Abilities& abilities) {
    if (kind == DeviceKind::Software) {
        // Loads, barriers and workgroups are all dear, so a few threads each do much.
        return {.traits = {.prefillRows = 128, .parallelGroups = 4, .attentionSpan = 1024},
                .threads = 32,
                .matVec = {{{8, 8, 1}, {8, 8, 1}}},
                .matMulTiles = {{8, 8, 16, 12, 4}, {8, 8, 8, 8, 4}, {2, 8, 8, 8, 2}},
                .fewestGroups = 1,
                .decodeAttention = {16, 2, 2, 1},
                .prefillAttention = {8, 4, 2, 1},
                .joinBatch = 1,
                .submissionWork = 200'000'000,
                .memoryBoundCost = 4};
    }
    // The float32 kernels' sizes were measured on an H200. The others follow from registers and shared
    // memory. An integrated GPU takes the same tiles, in fewer workgroups.
    const bool discrete = kind == DeviceKind::Discrete;
    Tuning tuning{.traits =
                      discrete ? DeviceTraits{} : DeviceTraits{.parallelGroups = 64, .attentionSpan = 2048},
                  .abilities = abilities,
                  .threads = 256,
                  .matVec = {{{256, 1, 4}, {32, 2, 4}}},
                  .integerMatVec = {{{256, 8, 4, 32}, {256, 16, 2, 32}}},
                  .largeMatVecOutputs = discrete ? 16384U : 2048U,
                  .matMulTiles = {{8, 16, 8, 4, 2}, {8, 16, 4, 4, 4}},
                  .integerTiles = {{16, 16, 8, 4, 8}, {8, 16, 4, 4, 8}},
                  .matrixTiles = {{2, 4, 4, 4, 4}, {2, 4, 4, 2, 8}, {2, 4, 4, 2, 4}, {2, 2, 2, 2, 8}},
                  .fewestGroups = discrete ? 256U : 16U,
                  .fewestMatrixGroups = discrete ? 128U : 8U,
                  .decodeAttention = {64, 1, 2, 8},
                  .prefillAttention = {64, 2, 2, 4},
                  .matrixAttention = {{8, 64}, {8, 32}, {4, 32}},
                  .joinBatch = 16,
                  .submissionWork = discrete ? 100'000'000'000U : 10'000'000'000U,
                  .memoryBoundCost = 16,
                  .matrixGain = discrete && abilities.matrixCores ? 4U : 1U};
    std::erase_if(tuning.matrixTiles, [&](const MatMulTile& tile) {
        return abilities.matrixCores && sharedBytesOf(tile, *abilities.matrixCores) > abilities.sharedBytes;
    });
    return tuning;
}

} // namespace lamella::vulkan
