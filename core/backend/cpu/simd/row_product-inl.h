// Floating-point weights, as their file has them, times a few rows. Each row gets the same sums, added in
// the same order, whether it is alone or among others.
#if defined(LAMELLA_ROW_PRODUCT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LAMELLA_ROW_PRODUCT_INL
#undef LAMELLA_ROW_PRODUCT_INL
#else
#define LAMELLA_ROW_PRODUCT_INL
#endif

#include "backend/cpu/simd/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lamella::cpu::HWY_NAMESPACE {

/// The order of a dot product. Whole steps of `vectors` are dealt to `chains` sums in turn, those are added
/// up, and the columns that are left come last.
template <DType Type, std::size_t Streams>
struct DotOrder {
    static constexpr std::size_t vectors =
        std::max<std::size_t>(4 / Streams, cacheLine / valueBytes<Type> / lanes);
    static constexpr std::size_t chains = std::min(vectors, 8 / Streams);
    static constexpr std::size_t step = vectors * lanes;
};

/// Reads the tile's rows as `Streams` runs of neighbours.
template <DType Type, std::size_t Streams>
void dotEachRow(const WeightTile& weights, const float* input, float* tile) {
    constexpr std::size_t vectors = DotOrder<Type, Streams>::vectors;
    constexpr std::size_t chains = DotOrder<Type, Streams>::chains;
    constexpr std::size_t step = DotOrder<Type, Streams>::step;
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

/// The sums of this many outputs and inputs stay in registers, one chain at a time.
constexpr std::size_t blockOutputs = hasManyRegisters ? 4 : 2;
constexpr std::size_t mostBlockInputs = 6;

/// What the blocks of a tile share.
struct DotBlocks {
    std::size_t columns;
    std::size_t chains;
    /// Those that whole steps cover.
    std::size_t chainedColumns;
    /// The weights to ask for next, and how far that moves with each vector of a block.
    const std::byte* ahead;
    std::size_t aheadStep;
};

template <DType Type, std::size_t Inputs>
HWY_NOINLINE void dotBlock(const std::byte* const* weightRows, Rows<const float> inputs, DotBlocks& blocks,
                           float* tile) {
    constexpr std::size_t count = roundUp(Inputs * blockOutputs, lanes);
    Floats totals[count];
    std::fill(totals + Inputs * blockOutputs, totals + count, hn::Zero(f32));
    const std::byte* ahead = blocks.ahead;
    for (std::size_t chain = 0; chain < blocks.chains; ++chain) {
        Floats sums[Inputs][blockOutputs];
        LAMELLA_EACH_SUM(Inputs, blockOutputs) {
            sums[row][vector] = hn::Zero(f32);
        }
        for (std::size_t column = chain * lanes; column < blocks.chainedColumns;
             column += blocks.chains * lanes, ahead += blocks.aheadStep) {
            Floats stored[blockOutputs];
            LAMELLA_UNROLLED
            for (std::size_t output = 0; output < blockOutputs; ++output) {
                if (output * lanes * valueBytes<Type> % cacheLine == 0) {
                    __builtin_prefetch(ahead + output * lanes * valueBytes<Type>, 0, 2);
                }
                stored[output] = loadFloats<Type>(weightRows[output] + column * valueBytes<Type>);
            }
            LAMELLA_EACH_SUM(Inputs, blockOutputs) {
                sums[row][vector] =
                    hn::MulAdd(stored[vector], hn::LoadU(f32, inputs[row] + column), sums[row][vector]);
            }
        }
        LAMELLA_EACH_SUM(Inputs, blockOutputs) {
            Floats& total = totals[row * blockOutputs + vector];
            total = chain == 0 ? sums[row][vector] : total + sums[row][vector];
        }
    }
    blocks.ahead = ahead;
    for (std::size_t column = blocks.chainedColumns; column < blocks.columns; column += lanes) {
        for (std::size_t index = 0; index < Inputs * blockOutputs; ++index) {
            totals[index] =
                hn::MulAdd(loadWithin<Type>(weightRows[index % blockOutputs], column, blocks.columns),
                           loadWithin(inputs[index / blockOutputs], column, blocks.columns), totals[index]);
        }
    }
    HWY_ALIGN float results[count];
    for (std::size_t first = 0; first < count; first += lanes) {
        hn::Store(sumEach(totals + first), f32, results + first);
    }
    LAMELLA_EACH_SUM(Inputs, blockOutputs) {
        tile[row * panelRows + vector] = results[row * blockOutputs + vector];
    }
}

template <DType Type, std::size_t Streams>
void dotRows(const WeightTile& weights, Rows<const float> inputs, std::size_t rows, float* tile) {
    if (rows == 1) {
        return dotEachRow<Type, Streams>(weights, inputs.first, tile);
    }
    using Order = DotOrder<Type, Streams>;
    constexpr std::array kernels{dotBlock<Type, 2>, dotBlock<Type, 3>, dotBlock<Type, 4>, dotBlock<Type, 5>,
                                 dotBlock<Type, mostBlockInputs>};
    const std::size_t groups = ceilDiv(rows, mostBlockInputs);
    const std::size_t columns = weights.columns;
    // A block reads its rows side by side, so the next tile is fetched beforehand, as one stream.
    DotBlocks blocks{columns, Order::chains, columns / Order::step * Order::step,
                     weights.rows[0] + panelRows * columns * valueBytes<Type>,
                     ceilDiv(blockOutputs * lanes * valueBytes<Type>, groups)};
    // One group of inputs stays in the first-level cache while the whole tile goes by.
    for (std::size_t group = 0; group < groups; ++group) {
        const std::size_t first = group * rows / groups;
        const auto kernel = kernels[(group + 1) * rows / groups - first - 2];
        for (std::size_t output = 0; output < panelRows; output += blockOutputs) {
            kernel(&weights.rows[output], inputs.from(first, 0), blocks, tile + first * panelRows + output);
        }
    }
}

template <DType Type>
void multiplyRowsOf(const WeightTile& weights, Rows<const float> inputs, std::size_t rows, float* tile) {
    // One stream is the fastest to read, until the input no longer stays in the first-level cache.
    constexpr std::uint32_t longestCachedInput = 3072;
    (weights.columns <= longestCachedInput ? dotRows<Type, 1> : dotRows<Type, 4>)(weights, inputs, rows,
                                                                                  tile);
}

inline void multiplyRows(const WeightTile& weights, Rows<const float> inputs, std::uint32_t rows,
                         float* tile) {
    (weights.type == DType::BF16  ? multiplyRowsOf<DType::BF16>
     : weights.type == DType::F16 ? multiplyRowsOf<DType::F16>
                                  : multiplyRowsOf<DType::F32>)(weights, inputs, rows, tile);
}

} // namespace lamella::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
