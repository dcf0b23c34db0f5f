// Floating-point weights, as their file has them, times one row.
#if defined(LAMELLA_ROW_PRODUCT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LAMELLA_ROW_PRODUCT_INL
#undef LAMELLA_ROW_PRODUCT_INL
#else
#define LAMELLA_ROW_PRODUCT_INL
#endif

#include "backend/cpu/simd/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lamella::cpu::HWY_NAMESPACE {

/// Reads the tile's rows as `Streams` runs of neighbours.
template <DType Type, std::size_t Streams>
void dotEachRow(const WeightTile& weights, const float* input, float* tile) {
    constexpr std::size_t vectors = std::max<std::size_t>(4 / Streams, cacheLine / valueBytes<Type> / lanes);
    constexpr std::size_t chains = std::min(vectors, 8 / Streams);
    constexpr std::size_t step = vectors * lanes;
    constexpr std::size_t run = panelRows / Streams;
    const std::size_t columns = weights.columns;
    Floats totals[panelRows];
    for (std::size_t first = 0; first < run; ++first) {
        Floats sums[Streams][chains];
        LAMELLA_EACH_SUM(Streams, chains) {
            sums[row][vector] = hn::Zero(f32);
        }
        std::size_t column = 0;
        for (; column + step <= columns; column += step) {
            LAMELLA_EACH_SUM(Streams, vectors) {
                const std::byte* stored = weights.rows[first + row * run] + column * valueBytes<Type>;
                if (vector == 0) {
                    prefetchAhead<step * valueBytes<Type>, Streams == 1 ? 4096 : 2048>(stored);
                }
                Floats& sum = sums[row][vector % chains];
                sum = hn::MulAdd(loadFloats<Type>(stored + vector * lanes * valueBytes<Type>),
                                 hn::LoadU(f32, input + column + vector * lanes), sum);
            }
        }
        LAMELLA_EACH_SUM(Streams, chains) {
            Floats& total = totals[first + row * run];
            total = vector == 0 ? sums[row][0] : total + sums[row][vector];
        }
        for (; column < columns; column += lanes) {
            for (std::size_t row = first; row < panelRows; row += run) {
                totals[row] = hn::MulAdd(loadWithin<Type>(weights.rows[row], column, columns),
                                         loadWithin(input, column, columns), totals[row]);
            }
        }
    }
    for (std::size_t first = 0; first < panelRows; first += lanes) {
        hn::Store(sumEach(totals + first), f32, tile + first);
    }
}

template <DType Type>
void multiplyRowOf(const WeightTile& weights, const float* row, float* tile) {
    // One stream is the fastest to read, until the input no longer stays in the first-level cache.
    constexpr std::uint32_t longestCachedInput = 3072;
    (weights.columns <= longestCachedInput ? dotEachRow<Type, 1> : dotEachRow<Type, 4>)(weights, row, tile);
}

inline void multiplyRow(const WeightTile& weights, const float* row, float* tile) {
    (weights.type == DType::BF16  ? multiplyRowOf<DType::BF16>
     : weights.type == DType::F16 ? multiplyRowOf<DType::F16>
                                  : multiplyRowOf<DType::F32>)(weights, row, tile);
}

} // namespace lamella::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
