#include "backend/cpu/pass.h"

#include <algorithm>
#include <cmath>

namespace lamella::cpu {
namespace {

/// The kernel fetches ahead of itself, but would wait for its first rows a line at a time. GCC drops a call
/// that only prefetches, unless it is inlined.
[[gnu::always_inline]] inline void fetchFirstRows(const CacheView& cache, std::uint32_t position) {
    constexpr std::uint32_t rows = 64;
    constexpr std::size_t line = 64;
    for (const bool ofValues : {false, true}) {
        const std::span<const std::byte> run = cache.runAt(ofValues, {position, position + rows});
        for (std::size_t offset = 0; offset < run.size(); offset += line) {
            __builtin_prefetch(&run[offset], 0, 2);
        }
    }
}

class Attention {
public:
    Attention(const Pass& pass, const op::Attend& attend)
        : pass_(pass), attend_(attend), shape_(pass.program.headShape), group_(shape_.heads / shape_.kvHeads),
          mostSlices_(pass.layout.partials / pass.layout.limits.rows), queries_(pass.tensor(attend.query)),
          scores_(pass.tensor(attend.scores)), pattern_(pass.tensor(attend.pattern)),
          mixed_(pass.tensor(attend.out)) {}

    void run() const {
        if (pass_.program.kind == PassKind::Prefill && scores_.first == nullptr) {
            runBlocks();
        } else {
            runSlices();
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

    /// A task takes neighbouring queries of one KV head and one sequence, counting through a row's heads and
    /// then its rows.
    void runBlocks() const {
        const std::span<const PassRow> rows = pass_.input.rows;
        std::vector<Range> blocks;
        for (std::uint32_t query = 0; query < rows.size() * group_; ++query) {
            if (blocks.empty() || query - blocks.back().begin == BlockAttention::mostQueries ||
                (query % group_ == 0 && rows[query / group_].sequence != rows[query / group_ - 1].sequence)) {
                blocks.push_back({query, query});
            }
            ++blocks.back().end;
        }
        pass_.inParallel(blocks.size() * shape_.kvHeads, [&](std::uint32_t task) {
            const std::uint32_t kvHead = task / blocks.size();
            const Range queries = blocks[task % blocks.size()];
            std::array<BlockAttention::Query, BlockAttention::mostQueries> block{};
            for (std::uint32_t query = queries.begin; query < queries.end; ++query) {
                const std::uint32_t row = query / group_;
                const std::size_t column = std::size_t{kvHead * group_ + query % group_} * shape_.headDim;
                block[query - queries.begin] = {queries_[row] + column, mixed_[row] + column,
                                                rows[row].position};
            }
            pass_.kernels.attendBlock({viewFrom(rows[(queries.end - 1) / group_], kvHead),
                                       std::span(block).first(queries.end - queries.begin)});
        });
    }

    /// How a row's positions are cut. That depends on its position alone, so the result is the same with any
    /// number of threads, and beside any other rows.
    struct Slicing {
        Range seen;
        std::uint32_t length;
        std::uint32_t count;
    };

    Slicing slicingOf(std::uint32_t row) const {
        constexpr std::uint32_t shortestSlice = 256;
        const PassRow& own = pass_.input.rows[row];
        const Range seen{viewFrom(own, 0).firstSeenFrom(own.position), own.position + 1};
        const std::uint32_t length = roundUp(ceilDiv(seen.end - seen.begin, mostSlices_), shortestSlice);
        return {seen, length, ceilDiv(seen.end - seen.begin, length)};
    }

    void runSlices() const {
        const std::uint32_t rows = pass_.rows();
        std::uint32_t slices = 0;
        for (std::uint32_t row = 0; row < rows; ++row) {
            slices = std::max(slices, slicingOf(row).count);
        }
        const std::uint32_t headRuns = ceilDiv(group_, SliceAttention::mostHeads);
        // Rows vary fastest, because forks share their early pages.
        pass_.inParallel(shape_.kvHeads * headRuns * slices * rows, [&](std::uint32_t task) {
            const std::uint32_t headRun = task / rows / slices;
            attendSlice(task % rows, task / rows % slices, headRun / headRuns,
                        headRun % headRuns * SliceAttention::mostHeads);
        });
        // Joining one row is quicker than waking the pool, unless there is a pattern to write.
        const std::uint32_t tasksARow = pattern_.first == nullptr ? 1 : shape_.heads;
        pass_.inParallel(rows * tasksARow, [&](std::uint32_t task) {
            const Slicing slicing = slicingOf(task / tasksARow);
            for (std::uint32_t head = task % tasksARow; head < shape_.heads; head += tasksARow) {
                join(task / tasksARow, head, slicing.count, slicing.seen);
            }
        });
    }

    void attendSlice(std::uint32_t row, std::uint32_t slice, std::uint32_t kvHead,
                     std::uint32_t inGroup) const {
        const auto [seen, length, count] = slicingOf(row);
        if (slice >= count) {
            return;
        }
        const std::size_t head = kvHead * group_ + inGroup;
        const CacheView cache = viewFrom(pass_.input.rows[row], kvHead);
        fetchFirstRows(cache, seen.begin + slice * length);
        pass_.kernels.attendSlice(
            {.cache = cache,
             .positions = {seen.begin + slice * length,
                           std::min(seen.end, seen.begin + (slice + 1) * length)},
             .heads = std::min(SliceAttention::mostHeads, group_ - inGroup),
             .queries = queries_[row] + head * shape_.headDim,
             .partials = partialsOf(row, slice).from(head, 0),
             .scores = {scores_.first == nullptr ? nullptr : scores_[row] + head * seen.end, seen.end}});
    }

    Rows<float> partialsOf(std::size_t row, std::size_t slice) const {
        const std::size_t stride = shape_.headDim + 2;
        return {pass_.scratchAt<float>(pass_.layout.partialsOffset) +
                    (row * mostSlices_ + slice) * shape_.heads * stride,
                stride};
    }

    void join(std::uint32_t row, std::size_t head, std::uint32_t slices, Range seen) const {
        const std::size_t width = shape_.headDim;
        float top = -INFINITY;
        for (std::uint32_t slice = 0; slice < slices; ++slice) {
            top = std::max(top, partialsOf(row, slice)[head][width]);
        }
        std::array<float, widestHead> sums;
        std::fill_n(sums.begin(), width, 0.0F);
        float total = 0;
        for (std::uint32_t slice = 0; slice < slices; ++slice) {
            const float* partial = partialsOf(row, slice)[head];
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
    std::uint32_t mostSlices_;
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
