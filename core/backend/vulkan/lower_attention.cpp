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
constexpr std::uint32_t patternValuesForEachThread = 4;

struct AttentionShape {
    std::uint32_t threads;
    std::uint32_t tileKeys;
    std::uint32_t quads;
    std::uint32_t batch;
};

AttentionShape attentionShape(const PassContext& pass) {
    const HeadShape& heads = pass.program.headShape;
    const bool decode = pass.program.kind == PassKind::Decode;
    const AttentionTile& tile = decode ? pass.tuning.decodeAttention : pass.tuning.prefillAttention;
    const std::uint32_t threads = std::max(tile.threads, std::bit_ceil(ceilDiv(heads.headDim, CHUNK)));
    const std::uint32_t useful = decode ? ceilDiv(heads.heads / heads.kvHeads, quadQueries) : tile.mostQuads;
    return {threads, threads * tile.threadKeys,
            std::min({tile.mostQuads, useful, mostQueryValues / (quadQueries * strideOf(heads.headDim))}),
            std::gcd(tile.mostBatched, ceilDiv(heads.headDim, CHUNK))};
}

/// Enough that none is longer than the device allows, and more if few rows would leave it idle.
std::uint32_t prefillSlices(const PassContext& pass, const AttentionShape& shape) {
    const std::uint32_t groups = ceilDiv(pass.rows * pass.program.headShape.heads, shape.quads * quadQueries);
    const std::uint32_t busy = std::min({pass.tuning.traits.parallelGroups / groups,
                                         pass.layout.partials / pass.rows, pass.depth / shape.tileKeys});
    return std::max(ceilDiv(pass.depth, pass.tuning.traits.attentionSpan), busy);
}

} // namespace

void lowerAttention(const PassContext& pass, const op::Attend& attend, std::vector<Dispatch>& dispatches) {
    const HeadShape& heads = pass.program.headShape;
    const PassLayout& layout = pass.layout;
    const AttentionShape shape = attentionShape(pass);
    const bool decode = pass.program.kind == PassKind::Decode;
    const std::uint32_t slices = decode ? layout.partials / layout.limits.rows : prefillSlices(pass, shape);
    const bool captures = pass.tensor(attend.scores) != 0;
    // Decode always merges, so that its arithmetic is a replay's.
    const bool merges = decode || captures || slices > 1;
    const std::uint32_t mergeThreads =
        std::min(pass.tuning.threads, std::bit_ceil(std::max(heads.headDim, 64U)));
    const std::uint32_t patternGroups =
        captures
            ? std::min(ceilDiv(layout.limits.capturedPositions, mergeThreads * patternValuesForEachThread),
                       ceilDiv(pass.tuning.traits.parallelGroups, heads.heads) +
                           layout.limits.capturedPositions / pass.tuning.traits.attentionSpan)
            : 1;

    // Deep in a long context the rows go a few at a time, which bounds both the partials and a dispatch's
    // time.
    const std::uint32_t rowsAtOnce = layout.partials / slices;
    for (std::uint32_t first = 0; first < pass.rows; first += rowsAtOnce) {
        const std::uint32_t rows = std::min(rowsAtOnce, pass.rows - first);
        const std::uint32_t bundleRows = decode || layout.limits.sequences > 1 ? 1 : rows;
        const AttentionArguments arguments{.rows = pass.rowRecords(),
                                           .queries = pass.tensor(attend.query),
                                           .partials = merges ? pass.scratch + layout.partialsOffset : 0,
                                           .result = pass.tensor(attend.out),
                                           .scores = pass.tensor(attend.scores),
                                           .pattern = pass.tensor(attend.pattern),
                                           .hiddenRanges = pass.constant(attend.hidden.begin),
                                           .layer = attend.layer - pass.cache.firstLayer,
                                           .hiddenCount = (attend.hidden.end - attend.hidden.begin) / 2,
                                           .firstRow = first,
                                           .bundleRows = bundleRows,
                                           .sliceCount = slices,
                                           .captureStride = heads.heads * layout.limits.capturedPositions};
        const Groups groups{ceilDiv(bundleRows * (heads.heads / heads.kvHeads), shape.quads * quadQueries),
                            heads.kvHeads, rows / bundleRows * slices};
        dispatches.emplace_back(pass.cacheKernel(Shader::Attention, shape.threads,
                                                 {shape.tileKeys, attend.window, shape.quads, shape.batch}),
                                arguments, groups,
                                std::uint64_t{2} * rows * heads.heads * heads.headDim * pass.depth);
        if (merges) {
            dispatches.emplace_back(
                pass.cacheKernel(Shader::AttentionMerge, mergeThreads,
                                 {shape.tileKeys, attend.window, pass.tuning.decodeAttention.mostBatched}),
                arguments, Groups{heads.heads, rows, patternGroups});
        }
    }
}

} // namespace lamella::vulkan
