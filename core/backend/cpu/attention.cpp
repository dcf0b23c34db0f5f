#include "backend/cpu/pass.h"

#include <algorithm>
#include <cmath>

namespace lamella::cpu {
namespace {

class Attention {
public:
    Attention(const Pass& pass, const op::Attend& attend)
        : pass_(pass), attend_(attend), shape_(pass.program.headShape), group_(shape_.heads / shape_.kvHeads),
          queries_(pass.tensor(attend.query)), scores_(pass.tensor(attend.scores)),
          pattern_(pass.tensor(attend.pattern)), mixed_(pass.tensor(attend.out)) {}

    void run() const {
        if (pass_.program.kind == PassKind::Prefill && scores_.first == nullptr) {
            return runBlocks();
        }
        for (std::uint32_t row = 0; row < pass_.rows(); ++row) {
            runSlices(row);
        }
    }

private:
    CacheView viewFrom(const PassRow& row, std::uint32_t kvHead) const {
        const CacheShape& cache = pass_.cache;
        return {.type = cache.type,
                .headDim = cache.headDim,
                .pageTokens = cache.pageTokens,
                .rowBytes = cache.rowBytes(),
                .keys = cache.rowOffset(attend_.layer, false, kvHead, 0),
                .values = cache.rowOffset(attend_.layer, true, kvHead, 0),
                .pages = pass_.pageTable(row.sequence),
                .ownPage = bytesOf(*row.ownPage),
                .ownPosition = row.position,
                .window = attend_.window,
                .hidden = std::span(pass_.program.constants)
                              .subspan(attend_.hidden.begin, attend_.hidden.end - attend_.hidden.begin)};
    }

    /// A task takes neighbouring queries of one KV head, counting through a row's heads and then its rows.
    void runBlocks() const {
        const std::uint32_t queries = pass_.rows() * group_;
        const std::uint32_t blocks = ceilDiv(queries, BlockAttention::mostQueries);
        pass_.inParallel(blocks * shape_.kvHeads, [&](std::uint32_t task) {
            const std::uint32_t kvHead = task / blocks;
            const std::uint32_t first = task % blocks * BlockAttention::mostQueries;
            const std::uint32_t count = std::min(BlockAttention::mostQueries, queries - first);
            std::array<BlockAttention::Query, BlockAttention::mostQueries> block{};
            for (std::uint32_t index = 0; index < count; ++index) {
                const std::uint32_t row = (first + index) / group_;
                const std::size_t column =
                    std::size_t{kvHead * group_ + (first + index) % group_} * shape_.headDim;
                block[index] = {queries_[row] + column, mixed_[row] + column, pass_.input.rows[row].position};
            }
            pass_.kernels.attendBlock(
                {viewFrom(pass_.input.rows.back(), kvHead), std::span(block).first(count)});
        });
    }

    /// The slices depend on the position alone, so the result is the same with any number of threads.
    void runSlices(std::uint32_t row) const {
        constexpr std::uint32_t shortestSlice = 256;
        const PassRow& own = pass_.input.rows[row];
        const std::uint32_t end = own.position + 1;
        const std::uint32_t begin = viewFrom(own, 0).firstSeenFrom(own.position);
        const std::uint32_t mostSlices = std::max(1U, pass_.layout.partials / pass_.layout.limits.rows);
        const std::uint32_t length = roundUp(ceilDiv(end - begin, mostSlices), shortestSlice);
        const std::uint32_t slices = ceilDiv(end - begin, length);
        const std::uint32_t headRuns = ceilDiv(group_, SliceAttention::mostHeads);
        pass_.inParallel(shape_.kvHeads * headRuns * slices, [&](std::uint32_t task) {
            const std::uint32_t slice = task % slices;
            const std::uint32_t inGroup = task / slices % headRuns * SliceAttention::mostHeads;
            const std::uint32_t kvHead = task / slices / headRuns;
            const std::size_t head = kvHead * group_ + inGroup;
            pass_.kernels.attendSlice(
                {.cache = viewFrom(own, kvHead),
                 .positions = {begin + slice * length, std::min(end, begin + (slice + 1) * length)},
                 .heads = std::min(SliceAttention::mostHeads, group_ - inGroup),
                 .queries = queries_[row] + head * shape_.headDim,
                 .partials = partialsOf(slice).from(head, 0),
                 .scores = {scores_.first == nullptr ? nullptr : scores_[row] + head * end, end}});
        });
        // Joining is quicker than waking the pool, unless there is a pattern to write.
        const std::uint32_t tasks = pattern_.first == nullptr ? 1 : shape_.heads;
        pass_.inParallel(tasks, [&](std::uint32_t task) {
            for (std::uint32_t head = task; head < shape_.heads; head += tasks) {
                join(row, head, slices, {begin, end});
            }
        });
    }

    Rows<float> partialsOf(std::size_t slice) const {
        const std::size_t stride = shape_.headDim + 2;
        return {pass_.scratchAt<float>(pass_.layout.partialsOffset) + slice * shape_.heads * stride, stride};
    }

    void join(std::uint32_t row, std::size_t head, std::uint32_t slices, Range seen) const {
        const std::size_t width = shape_.headDim;
        float top = -INFINITY;
        for (std::uint32_t slice = 0; slice < slices; ++slice) {
            top = std::max(top, partialsOf(slice)[head][width]);
        }
        std::array<float, widestHead> sums;
        std::fill_n(sums.begin(), width, 0.0F);
        float total = 0;
        for (std::uint32_t slice = 0; slice < slices; ++slice) {
            const float* partial = partialsOf(slice)[head];
            const float share = std::exp(partial[width] - top);
            total += share * partial[width + 1];
            for (std::size_t column = 0; column < width; ++column) {
                sums[column] += share * partial[column];
            }
        }
        if (mixed_.first != nullptr) {
            std::transform(sums.begin(), sums.begin() + width, mixed_[row] + head * width,
                           [total](float sum) { return sum / total; });
        }
        if (scores_.first != nullptr) {
            const std::span<float> scores(scores_[row] + head * seen.end, seen.end);
            std::fill_n(scores.begin(), seen.begin, -INFINITY);
            if (pattern_.first != nullptr) {
                pass_.kernels.softmax(scores, top, total, pattern_[row] + head * seen.end);
            }
        }
    }

    const Pass& pass_;
    const op::Attend& attend_;
    HeadShape shape_;
    std::uint32_t group_;
    Rows<float> queries_;
    Rows<float> scores_;
    Rows<float> pattern_;
    Rows<float> mixed_;
};

} // namespace

void runAttention(const Pass& pass, const op::Attend& attend) {
    Attention(pass, attend).run();
}

} // namespace lamella::cpu
