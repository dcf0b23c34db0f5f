#include "backend/vulkan/lowering.h"

#include "base/arithmetic.h"

#include <shader_constants.h>

#include <algorithm>
#include <bit>
#include <numeric>

namespace lamella::vulkan {
namespace {

constexpr std::uint32_t quadQueries = 4;
/// The queries of a workgroup share its memory with a tile's weights.
constexpr std::uint32_t mostQueryValues = 2048;

struct AttentionShape {
    Shader shader;
    std::uint32_t threads;
    std::uint32_t tileKeys;
    /// For each workgroup.
    std::uint32_t queries;
    /// The shader's own constants.
    std::array<std::uint32_t, 2> rest;
};

AttentionShape plainShape(const PassContext& pass, bool bundled) {
    const HeadShape& heads = pass.program.headShape;
    const AttentionTile& tile = bundled ? pass.tuning.prefillAttention : pass.tuning.decodeAttention;
    const std::uint32_t threads = std::max(tile.threads, std::bit_ceil(ceilDiv(heads.headDim, CHUNK)));
    const std::uint32_t useful = bundled ? tile.mostQuads : ceilDiv(heads.heads / heads.kvHeads, quadQueries);
    const std::uint32_t quads =
        std::min({tile.mostQuads, useful, mostQueryValues / (quadQueries * strideOf(heads.headDim))});
    return {Shader::Attention,
            threads,
            threads * tile.threadKeys,
            quads * quadQueries,
            {std::gcd(tile.mostBatched, ceilDiv(heads.headDim, CHUNK))}};
}

AttentionShape attentionShape(const PassContext& pass, bool bundled, bool captures) {
    const HeadShape& heads = pass.program.headShape;
    const std::optional<MatrixCores>& cores = pass.tuning.abilities.matrixCores;
    const std::vector<MatrixAttentionTile> tiles =
        pass.tuning.matrixAttentionFor(heads.headDim, pass.cache.type);
    if (!bundled || captures || !cores || tiles.empty()) {
        return plainShape(pass, bundled);
    }
    const MatrixAttentionTile& tile =
        *std::find_if(tiles.begin(), tiles.end() - 1, [&](const MatrixAttentionTile& larger) {
            return pass.rows * heads.heads / (larger.subgroups * cores->rows) >=
                   pass.tuning.fewestMatrixGroups;
        });
    return {cores->secondVersion ? Shader::AttentionCooperative2 : Shader::AttentionCooperative,
            tile.subgroups * cores->lanes,
            tile.keys,
            tile.subgroups * cores->rows,
            {cores->rows, cores->outputs}};
}

/// Enough that none is longer than the device allows, and more if few rows would leave it idle.
std::uint32_t prefillSlices(const PassContext& pass, const AttentionShape& shape) {
    const std::uint32_t groups = ceilDiv(pass.rows * pass.program.headShape.heads, shape.queries);
    const std::uint32_t busy = std::min({pass.tuning.traits.parallelGroups / groups,
                                         pass.layout.partials / pass.rows, pass.depth / shape.tileKeys});
    return std::max(ceilDiv(pass.depth, pass.tuning.traits.attentionSpan), busy);
}

} // namespace

void lowerAttention(const PassContext& pass, const op::Attend& attend, std::vector<Dispatch>& dispatches) {
    const HeadShape& heads = pass.program.headShape;
    const PassLayout& layout = pass.layout;
    const bool decode = pass.program.kind == PassKind::Decode;
    const bool bundled = !decode && layout.limits.sequences == 1;
    const bool captures = pass.tensor(attend.scores) != 0;
    const AttentionShape shape = attentionShape(pass, bundled, captures);
    const std::uint32_t slices = decode ? layout.partials / layout.limits.rows : prefillSlices(pass, shape);

    // Deep in a long context the rows go a few at a time, which bounds both the partials and a dispatch's
    // time.
    const std::uint32_t rowsAtOnce = layout.partials / slices;
    for (std::uint32_t first = 0; first < pass.rows; first += rowsAtOnce) {
        const std::uint32_t rows = std::min(rowsAtOnce, pass.rows - first);
        const std::uint32_t bundleRows = bundled ? rows : 1;
        const AttentionArguments arguments{.rows = pass.rowRecords(),
                                           .queries = pass.tensor(attend.query),
                                           .partials = pass.scratch + layout.partialsOffset,
                                           .arrivals = pass.scratch + layout.arrivalsOffset,
                                           .result = pass.tensor(attend.out),
                                           .scores = pass.tensor(attend.scores),
                                           .pattern = pass.tensor(attend.pattern),
                                           .hiddenRanges = pass.constant(attend.hidden.begin),
                                           .layer = attend.layer - pass.cache.firstLayer,
                                           .hiddenCount = (attend.hidden.end - attend.hidden.begin) / 3,
                                           .firstRow = first,
                                           .bundleRows = bundleRows,
                                           .sliceCount = slices,
                                           .captureStride = heads.heads * layout.limits.capturedPositions};
        const Groups groups{ceilDiv(bundleRows * (heads.heads / heads.kvHeads), shape.queries), heads.kvHeads,
                            rows / bundleRows * slices};
        dispatches.emplace_back(pass.cacheKernel(shape.shader, shape.threads,
                                                 {attend.window, shape.tileKeys, shape.queries,
                                                  pass.tuning.joinBatch, shape.rest[0], shape.rest[1]}),
                                arguments, groups,
                                std::uint64_t{2} * rows * heads.heads * heads.headDim * pass.depth);
        if (captures) {
            dispatches.emplace_back(
                pass.cacheKernel(Shader::AttentionPattern, pass.tuning.threads, {attend.window}), arguments,
                Groups{heads.heads, rows, 1});
        }
    }
}

} // namespace lamella::vulkan
