// Attention for one row. A vector's lanes are positions, then columns.
#if defined(LAMELLA_SLICE_ATTENTION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LAMELLA_SLICE_ATTENTION_INL
#undef LAMELLA_SLICE_ATTENTION_INL
#else
#define LAMELLA_SLICE_ATTENTION_INL
#endif

#include "backend/cpu/simd/cache_tile-inl.h"

#include <cfloat>
#include <cmath>

HWY_BEFORE_NAMESPACE();
namespace lamella::cpu::HWY_NAMESPACE {

constexpr std::size_t mixedVectors = hasManyRegisters ? 4 : 2;
constexpr std::size_t mixedHeads = 4;

HWY_INLINE void scoreTile(const CacheTile& keys, const float* query, std::size_t width, float* scores) {
    for (std::size_t first = 0; first < CacheTile::positions; first += lanes) {
        Floats sums[lanes];
        LAMELLA_UNROLLED
        for (std::size_t key = 0; key < lanes; ++key) {
            sums[key] = hn::Load(f32, query) * hn::Load(f32, keys.at(first + key, 0));
        }
        for (std::size_t column = lanes; column < width; column += lanes) {
            const Floats part = hn::Load(f32, query + column);
            const float* from = keys.at(first, column);
            LAMELLA_UNROLLED
            for (std::size_t key = 0; key < lanes; ++key) {
                sums[key] = hn::MulAdd(part, hn::Load(f32, from + key * lanes), sums[key]);
            }
        }
        hn::Store(sumEach(sums), f32, scores + first);
    }
}

/// One head's softmax so far.
struct RunningHead {
    /// Turns `scores` into weights.
    HWY_INLINE void weigh(float* scores, std::size_t width) {
        Floats largest = hn::Load(f32, scores);
        for (std::size_t first = lanes; first < CacheTile::positions; first += lanes) {
            largest = hn::Max(largest, hn::Load(f32, scores + first));
        }
        if (!hn::AllFalse(f32, largest > hn::Set(f32, top))) {
            largest = hn::MaxOfLanes(f32, largest);
            const Floats shrink = expOfNegative(hn::Set(f32, top) - largest);
            for (std::size_t column = 0; column < width; column += lanes) {
                hn::Store(hn::Load(f32, mixed + column) * shrink, f32, mixed + column);
            }
            totals = totals * shrink;
            top = hn::GetLane(largest);
        }
        for (std::size_t first = 0; first < CacheTile::positions; first += lanes) {
            const Floats weights = expOfNegative(hn::Load(f32, scores + first) - hn::Set(f32, top));
            hn::Store(weights, f32, scores + first);
            totals = totals + weights;
        }
    }

    HWY_ALIGN float query[widestHead];
    HWY_ALIGN float mixed[widestHead];
    Floats totals;
    float top;
};

template <std::size_t Heads>
void mixTile(const CacheTile& values, const float* weights, std::size_t count, std::size_t width,
             RunningHead* heads) {
    for (std::size_t column = 0; column < width; column += mixedVectors * lanes) {
        Floats sums[Heads][mixedVectors];
        LAMELLA_EACH_SUM(Heads, mixedVectors) {
            sums[row][vector] = hn::Load(f32, heads[row].mixed + column + vector * lanes);
        }
        addOuterProducts<CacheTile::positions, CacheTile::vectorStep>(sums, weights, 1, values.at(0, column),
                                                                      lanes, count);
        LAMELLA_EACH_SUM(Heads, mixedVectors) {
            hn::Store(sums[row][vector], f32, heads[row].mixed + column + vector * lanes);
        }
    }
}

inline void attendSlice(const SliceAttention& work) {
    constexpr std::array mixers{mixTile<1>, mixTile<2>, mixTile<3>, mixTile<mixedHeads>};
    const CacheView& cache = work.cache;
    const std::size_t keyWidth = roundUp<std::size_t>(cache.headDim, lanes);
    const std::size_t width = roundUp<std::size_t>(cache.headDim, mixedVectors * lanes);
    const Floats scale = hn::Set(f32, 1 / std::sqrt(static_cast<float>(cache.headDim)));
    RunningHead heads[SliceAttention::mostHeads];
    for (std::size_t head = 0; head < work.heads; ++head) {
        for (std::size_t column = 0; column < width; column += lanes) {
            hn::Store(loadWithin(work.queries + head * cache.headDim, column, cache.headDim) * scale, f32,
                      heads[head].query + column);
            hn::Store(hn::Zero(f32), f32, heads[head].mixed + column);
        }
        heads[head].totals = hn::Zero(f32);
        heads[head].top = -FLT_MAX;
    }

    CacheTile tile;
    HWY_ALIGN float weights[SliceAttention::mostHeads][CacheTile::positions];
    for (std::uint32_t first = work.positions.begin; first < work.positions.end;
         first = tileEndAfter(first)) {
        const Range range{first, std::min(tileEndAfter(first), work.positions.end)};
        const std::size_t count = range.end - first;
        TilePrefetcher prefetcher(cache, first, 2 * work.heads + 2);
        tile.load(cache, false, range, keyWidth);
        for (std::size_t head = 0; head < work.heads; ++head) {
            prefetcher.advance();
            scoreTile(tile, heads[head].query, keyWidth, weights[head]);
        }
        for (std::size_t head = 0; head < work.heads; ++head) {
            float* scores = weights[head];
            if (count < CacheTile::positions) {
                std::fill(scores + count, scores + CacheTile::positions, -INFINITY);
            }
            for (std::uint32_t position = first; !cache.hidden.empty() && position < range.end; ++position) {
                if (cache.ownPosition - position >= cache.reachOf(position)) {
                    scores[position - first] = -INFINITY;
                }
            }
            if (work.scores.first != nullptr) {
                std::copy_n(scores, count, work.scores[head] + first);
            }
            prefetcher.advance();
            heads[head].weigh(scores, width);
        }
        prefetcher.advance();
        tile.load(cache, true, range, width);
        prefetcher.advance();
        for (std::size_t head = 0; head < work.heads; head += mixedHeads) {
            mixers[std::min(mixedHeads, work.heads - head) - 1](tile, weights[head], count, width,
                                                                heads + head);
        }
    }

    for (std::size_t head = 0; head < work.heads; ++head) {
        float* after = std::copy_n(heads[head].mixed, cache.headDim, work.partials[head]);
        after[0] = heads[head].top;
        after[1] = sumOf(heads[head].totals);
    }
}

inline void softmax(std::span<const float> scores, float top, float total, float* weights) {
    for (std::size_t first = 0; first < scores.size(); first += lanes) {
        const Floats weight =
            expOfNegative(loadWithin(scores.data(), first, scores.size()) - hn::Set(f32, top));
        storeWithin(weight / hn::Set(f32, total), weights, first, scores.size());
    }
}

} // namespace lamella::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
