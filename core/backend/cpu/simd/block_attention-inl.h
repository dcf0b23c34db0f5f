// Attention for many rows. A vector's lanes are queries, so that softmax needs no sum across lanes.
#if defined(LAMELLA_BLOCK_ATTENTION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LAMELLA_BLOCK_ATTENTION_INL
#undef LAMELLA_BLOCK_ATTENTION_INL
#else
#define LAMELLA_BLOCK_ATTENTION_INL
#endif

#include "backend/cpu/simd/cache_tile-inl.h"

#include <cfloat>
#include <cmath>

HWY_BEFORE_NAMESPACE();
namespace lamella::cpu::HWY_NAMESPACE {

/// The queries that are worked out together, and their softmax so far. Arrays are by column, then by query.
class QueryStrip {
public:
    static constexpr std::size_t vectors = 3;
    static constexpr std::size_t queries = vectors * lanes;
    /// The positions or columns whose sums stay in registers.
    static constexpr std::size_t held = HWY_TARGET == HWY_AVX3 ? 8 : 4;

    void start(const CacheView& cache, std::span<const BlockAttention::Query> given) {
        given_ = given;
        headDim_ = cache.headDim;
        const float scale = 1 / std::sqrt(static_cast<float>(headDim_));
        for (std::size_t first = 0; first < queries; first += lanes) {
            for (std::size_t column = 0; column < headDim_; column += lanes) {
                Floats square[lanes];
                for (std::size_t lane = 0; lane < lanes; ++lane) {
                    square[lane] =
                        loadWithin(queryAt(first + lane).values, column, headDim_) * hn::Set(f32, scale);
                }
                transpose(square);
                for (std::size_t lane = 0; lane < lanes; ++lane) {
                    hn::Store(square[lane], f32, queries_[column + lane] + first);
                    hn::Store(hn::Zero(f32), f32, mixed_[column + lane] + first);
                }
            }
        }
        for (std::size_t query = 0; query < queries; ++query) {
            positions_[query] = static_cast<std::int32_t>(queryAt(query).position);
            tops_[query] = -FLT_MAX;
            totals_[query] = 0;
        }
    }

    void add(const CacheView& cache, std::uint32_t first, const CacheTile& keys, const CacheTile& values) {
        const std::uint32_t lastPosition = given_.back().position;
        if (first > lastPosition || tileEndAfter(first) <= cache.firstSeenFrom(given_.front().position)) {
            return;
        }
        const std::size_t count =
            std::min<std::size_t>(CacheTile::positions, roundUp<std::size_t>(lastPosition + 1 - first, held));
        HWY_ALIGN float weights[CacheTile::positions][queries];
        HWY_ALIGN float shrinks[queries];
        score(keys, count, weights);
        if (first + count > given_.front().position || first < cache.firstSeenFrom(lastPosition) ||
            !cache.hidden.empty()) {
            mask(cache, first, count, weights);
        }
        weigh(count, weights, shrinks);
        mix(values, count, weights, shrinks);
    }

    void finish() const {
        for (std::size_t first = 0; first < given_.size(); first += lanes) {
            const Floats inverse = hn::Set(f32, 1) / hn::Load(f32, totals_ + first);
            for (std::size_t column = 0; column < headDim_; column += lanes) {
                Floats square[lanes];
                for (std::size_t lane = 0; lane < lanes; ++lane) {
                    square[lane] = hn::Load(f32, mixed_[column + lane] + first) * inverse;
                }
                transpose(square);
                for (std::size_t lane = 0; lane < std::min(lanes, given_.size() - first); ++lane) {
                    storeWithin(square[lane], given_[first + lane].mixed, column, headDim_);
                }
            }
        }
    }

private:
    using ByQuery = float[queries];

    /// Spare lanes repeat the last query.
    const BlockAttention::Query& queryAt(std::size_t index) const {
        return given_[std::min(index, given_.size() - 1)];
    }

    HWY_NOINLINE void score(const CacheTile& keys, std::size_t count, ByQuery* scores) const {
        for (std::size_t key = 0; key < count; key += held) {
            Floats sums[held][vectors];
            LAMELLA_EACH_SUM(held, vectors) {
                sums[row][vector] = hn::Zero(f32);
            }
            for (std::size_t column = 0; column < headDim_; column += lanes) {
                addOuterProducts<lanes>(sums, keys.at(key, column), 1, queries_[column], queries, lanes);
            }
            LAMELLA_EACH_SUM(held, vectors) {
                hn::Store(sums[row][vector], f32, scores[key + row] + vector * lanes);
            }
        }
    }

    void mask(const CacheView& cache, std::uint32_t first, std::size_t count, ByQuery* scores) const {
        for (std::size_t key = 0; key < count; ++key) {
            const auto position = static_cast<std::uint32_t>(first + key);
            const std::uint32_t reach = cache.reachOf(position);
            for (std::size_t query = 0; query < queries; query += lanes) {
                const Integers behind = hn::Load(i32, positions_ + query) - hn::Set(i32, position);
                const auto seen = hn::And(behind > hn::Set(i32, -1), behind < hn::Set(i32, reach));
                float* score = scores[key] + query;
                hn::Store(
                    hn::IfThenElse(hn::RebindMask(f32, seen), hn::Load(f32, score), hn::Set(f32, -INFINITY)),
                    f32, score);
            }
        }
    }

    HWY_NOINLINE void weigh(std::size_t count, ByQuery* scores, float* shrinks) {
        Floats tops[vectors];
        Floats totals[vectors];
        LAMELLA_EACH_SUM(1, vectors) {
            tops[vector] = hn::Load(f32, tops_ + vector * lanes);
        }
        for (std::size_t key = 0; key < count; ++key) {
            LAMELLA_EACH_SUM(1, vectors) {
                tops[vector] = hn::Max(tops[vector], hn::Load(f32, scores[key] + vector * lanes));
            }
        }
        LAMELLA_EACH_SUM(1, vectors) {
            const Floats shrink = expOfNegative(hn::Load(f32, tops_ + vector * lanes) - tops[vector]);
            hn::Store(shrink, f32, shrinks + vector * lanes);
            hn::Store(tops[vector], f32, tops_ + vector * lanes);
            totals[vector] = hn::Load(f32, totals_ + vector * lanes) * shrink;
        }
        for (std::size_t key = 0; key < count; ++key) {
            LAMELLA_EACH_SUM(1, vectors) {
                const Floats weights =
                    expOfNegative(hn::Load(f32, scores[key] + vector * lanes) - tops[vector]);
                hn::Store(weights, f32, scores[key] + vector * lanes);
                totals[vector] = totals[vector] + weights;
            }
        }
        LAMELLA_EACH_SUM(1, vectors) {
            hn::Store(totals[vector], f32, totals_ + vector * lanes);
        }
    }

    HWY_NOINLINE void mix(const CacheTile& values, std::size_t count, const ByQuery* weights,
                          const float* shrinks) {
        for (std::size_t column = 0; column < headDim_; column += held) {
            Floats sums[held][vectors];
            LAMELLA_EACH_SUM(held, vectors) {
                sums[row][vector] = hn::Load(f32, mixed_[column + row] + vector * lanes) *
                                    hn::Load(f32, shrinks + vector * lanes);
            }
            addOuterProducts<1>(sums, values.at(0, column), lanes, weights[0], queries, count);
            LAMELLA_EACH_SUM(held, vectors) {
                hn::Store(sums[row][vector], f32, mixed_[column + row] + vector * lanes);
            }
        }
    }

    HWY_ALIGN ByQuery queries_[widestHead];
    HWY_ALIGN ByQuery mixed_[widestHead];
    HWY_ALIGN ByQuery tops_;
    HWY_ALIGN ByQuery totals_;
    HWY_ALIGN std::int32_t positions_[queries];
    std::span<const BlockAttention::Query> given_;
    std::size_t headDim_;
};

inline void attendBlock(const BlockAttention& work) {
    const CacheView& cache = work.cache;
    QueryStrip storage[BlockAttention::mostQueries / QueryStrip::queries];
    const std::span strips(storage, ceilDiv(work.queries.size(), QueryStrip::queries));
    for (auto rest = work.queries; QueryStrip & strip : strips) {
        const std::size_t count = std::min(QueryStrip::queries, rest.size());
        strip.start(cache, rest.first(count));
        rest = rest.subspan(count);
    }
    CacheTile keys;
    CacheTile values;
    const std::size_t width = roundUp<std::size_t>(cache.headDim, lanes);
    const std::uint32_t end = work.queries.back().position + 1;
    const std::uint32_t start =
        tileEndAfter(cache.firstSeenFrom(work.queries.front().position)) - CacheTile::positions;
    for (std::uint32_t first = start; first < end; first += CacheTile::positions) {
        const Range range{first, std::min(tileEndAfter(first), end)};
        keys.load(cache, false, range, width);
        values.load(cache, true, range, width);
        TilePrefetcher prefetcher(cache, first, strips.size());
        for (QueryStrip& strip : strips) {
            prefetcher.advance();
            strip.add(cache, first, keys, values);
        }
    }
    for (const QueryStrip& strip : strips) {
        strip.finish();
    }
}

} // namespace lamella::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
