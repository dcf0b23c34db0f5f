// Products of many rows in floating point: for weights of that kind, and for exact arithmetic on any.
#if defined(LAMELLA_FLOAT_PRODUCT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LAMELLA_FLOAT_PRODUCT_INL
#undef LAMELLA_FLOAT_PRODUCT_INL
#else
#define LAMELLA_FLOAT_PRODUCT_INL
#endif

#include "backend/cpu/simd/panel_reader-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lamella::cpu::HWY_NAMESPACE {

/// The sums of this many rows and vectors stay in registers.
constexpr std::size_t stripRows = hasManyRegisters ? 12 : 6;
constexpr std::size_t stripVectors = 2;
/// A slab is this many words of each of a tile's weight rows, transposed.
constexpr std::size_t slabWords = 256;
static_assert(packedRowMultiple % stripRows == 0);

/// Packed rows are cut by slab, then by strip, then into vectors, so that they are read as one stream.
HWY_INLINE std::size_t packedIndex(std::size_t row, std::size_t word, std::size_t rows, std::size_t words) {
    const std::size_t slabStart = word / slabWords * slabWords;
    const std::size_t depth = std::min(slabWords, words - slabStart);
    return slabStart * roundUp(rows, stripRows) + (row - row % stripRows) * depth +
           (word - slabStart) * stripRows + row % stripRows * lanes;
}

HWY_INLINE std::size_t wordsOf(std::size_t columns, bool asBfloats) {
    return roundUp(columns, chunkColumns) / (asBfloats ? 2 : 1);
}

/// Rounds to the nearest, and puts neighbours in one word.
HWY_INLINE Floats asBfloatPairs(Floats low, Floats high) {
    const auto rounded = [](Floats values) HWY_ATTR {
        const Words bits = hn::BitCast(u32, values);
        return bits + hn::Set(u32, 0x7fff) + (hn::ShiftRight<16>(bits) & hn::Set(u32, 1));
    };
    const Words even = hn::ShiftRight<16>(rounded(hn::ConcatEven(f32, high, low)));
    return hn::BitCast(f32, even | (rounded(hn::ConcatOdd(f32, high, low)) & hn::Set(u32, 0xffff0000U)));
}

inline void packInput(std::span<const float> values, bool asBfloats, std::uint32_t row, std::uint32_t rows,
                      float* packed) {
    const std::size_t words = wordsOf(values.size(), asBfloats);
    const auto load = [&](std::size_t column)
                          HWY_ATTR { return loadWithin(values.data(), column, values.size()); };
    // The last row also fills the rest of its strip.
    const std::size_t copies = row + 1 == rows ? roundUp<std::size_t>(rows, stripRows) - row : 1;
    for (std::size_t word = 0; word < words; word += lanes) {
        const Floats vector = asBfloats ? asBfloatPairs(load(2 * word), load(2 * word + lanes)) : load(word);
        for (std::size_t copy = 0; copy < copies; ++copy) {
            hn::Store(vector, f32, packed + packedIndex(row, word, rows, words) + copy * lanes);
        }
    }
}

/// Asks for the tile below, a few lines at a time among this one's products. Its rows lie together, and one
/// stream arrives much faster than the 32 in which they are read.
class NextTilePrefetcher {
public:
    NextTilePrefetcher(const WeightTile& weights, std::size_t steps)
        : rest_(weights.below), stepBytes_(roundUp(ceilDiv(rest_.size(), steps), cacheLine)) {}

    HWY_INLINE void advance() {
        const std::size_t bytes = std::min(stepBytes_, rest_.size());
        for (std::size_t line = 0; line < bytes; line += cacheLine) {
            __builtin_prefetch(&rest_[line], 0, 2);
        }
        rest_ = rest_.subspan(bytes);
    }

private:
    std::span<const std::byte> rest_;
    std::size_t stepBytes_;
};

/// With `Pairs`, the words are the file's own pairs of bfloat16s.
template <DType Type, bool Pairs = false>
void transposeRows(const WeightTile& weights, std::size_t firstWord, std::size_t depth, float* slab,
                   NextTilePrefetcher& prefetcher) {
    for (std::size_t firstRow = 0; firstRow < panelRows; firstRow += lanes) {
        for (std::size_t word = 0; word < depth; word += lanes) {
            const std::size_t column = (firstWord + word) * (Pairs ? 2 : 1);
            Floats square[lanes];
            if (column + (Pairs ? 2 : 1) * lanes <= weights.columns) {
                LAMELLA_UNROLLED
                for (std::size_t row = 0; row < lanes; ++row) {
                    square[row] = loadFloats < Pairs
                                      ? DType::F32
                                      : Type > (weights.rows[firstRow + row] + column * valueBytes<Type>);
                }
            } else {
                float padded[lanes][lanes] = {};
                for (std::size_t row = 0; row < lanes && column < weights.columns; ++row) {
                    std::memcpy(padded[row], weights.rows[firstRow + row] + column * valueBytes<Type>,
                                (weights.columns - column) * valueBytes<Type>);
                }
                LAMELLA_UNROLLED
                for (std::size_t row = 0; row < lanes; ++row) {
                    square[row] = loadFloats < Pairs ? DType::F32 : Type > (padded[row]);
                }
            }
            prefetcher.advance();
            transpose(square);
            LAMELLA_UNROLLED
            for (std::size_t step = 0; step < lanes; ++step) {
                hn::Store(square[step], f32, slab + (word + step) * panelRows + firstRow);
            }
        }
    }
}

template <DType Type>
HWY_NOINLINE void decodePanel(const WeightTile& weights, std::size_t firstColumn, std::size_t depth,
                              float* slab) {
    using Reader = PanelReader<Type>;
    for (std::size_t column = 0; column < depth; column += chunkColumns) {
        const Reader reader(weights.panel, (firstColumn + column) / chunkColumns);
        for (std::size_t output = 0; output < panelRows; output += lanes) {
            LAMELLA_UNROLLED
            for (std::size_t quad = 0; quad < chunkQuads; ++quad) {
                const std::size_t group = quad * Reader::groups / chunkQuads;
                const Floats scale = reader.scale(group, output);
                const Floats offset = Reader::format.hasOffset ? reader.offset(group, output) : hn::Zero(f32);
                Words codes = reader.codes(quad, output);
                for (std::size_t byte = 0; byte < 4; ++byte, codes = hn::ShiftRight<8>(codes)) {
                    const Integers level =
                        hn::BitCast(i32, codes & hn::Set(u32, 255)) - hn::Set(i32, Reader::zeroCode);
                    hn::Store(hn::ConvertTo(f32, level) * scale + offset, f32,
                              slab + (column + 4 * quad + byte) * panelRows + output);
                }
            }
        }
    }
}

inline void decodePanelRow(const WeightTile& weights, std::uint32_t row, float* values) {
    HWY_ALIGN float slab[chunkColumns * panelRows];
    for (std::size_t first = 0; first < weights.columns; first += chunkColumns) {
        withQuantisedType(weights.type,
                          [&]<DType Type>() { decodePanel<Type>(weights, first, chunkColumns, slab); });
        for (std::size_t column = 0; column < chunkColumns; ++column) {
            values[first + column] = slab[column * panelRows + row];
        }
    }
}

inline void fillSlab(const WeightTile& weights, bool asBfloats, std::size_t firstWord, std::size_t depth,
                     float* slab, NextTilePrefetcher& prefetcher) {
    switch (weights.type) {
    case DType::F32:
        return transposeRows<DType::F32>(weights, firstWord, depth, slab, prefetcher);
    case DType::F16:
        return transposeRows<DType::F16>(weights, firstWord, depth, slab, prefetcher);
    case DType::BF16:
        return (asBfloats ? transposeRows<DType::BF16, true>
                          : transposeRows<DType::BF16>)(weights, firstWord, depth, slab, prefetcher);
    default:
        withQuantisedType(weights.type,
                          [&]<DType Type>() { decodePanel<Type>(weights, firstWord, depth, slab); });
    }
}

template <std::size_t RowCount, bool Bfloats>
HWY_NOINLINE void multiplyStrip(const float* inputs, const float* slab, std::size_t depth, float* tile,
                                NextTilePrefetcher& prefetcher) {
    for (std::size_t output = 0; output < panelRows; output += stripVectors * lanes) {
        Floats sums[RowCount][stripVectors];
        LAMELLA_EACH_SUM(RowCount, stripVectors) {
            sums[row][vector] = hn::Load(f32, tile + row * panelRows + output + vector * lanes);
        }
        for (std::size_t word = 0; word < depth; word += lanes) {
            prefetcher.advance();
            addOuterProducts<lanes, lanes, Bfloats>(sums, inputs + word * stripRows, 1,
                                                    slab + word * panelRows + output, panelRows, lanes);
        }
        LAMELLA_EACH_SUM(RowCount, stripVectors) {
            hn::Store(sums[row][vector], f32, tile + row * panelRows + output + vector * lanes);
        }
    }
}

template <bool Bfloats>
void multiplySlabs(const WeightTile& weights, const float* packed, std::size_t rows, float* tile) {
    constexpr std::size_t third = stripRows / 3;
    constexpr std::array strips{multiplyStrip<third, Bfloats>, multiplyStrip<2 * third, Bfloats>,
                                multiplyStrip<stripRows, Bfloats>};
    const std::size_t words = wordsOf(weights.columns, Bfloats);
    const std::size_t stepsAVector =
        ceilDiv(rows, stripRows) * (panelRows / stripVectors / lanes) + panelRows / lanes;
    NextTilePrefetcher prefetcher(weights, words / lanes * stepsAVector);
    HWY_ALIGN float slab[slabWords * panelRows];
    std::fill_n(tile, roundUp(rows, third) * panelRows, 0.0F);
    for (std::size_t word = 0; word < words; word += slabWords) {
        const std::size_t depth = std::min(slabWords, words - word);
        fillSlab(weights, Bfloats, word, depth, slab, prefetcher);
        for (std::size_t row = 0; row < rows; row += stripRows) {
            strips[(std::min(stripRows, rows - row) - 1) / third](
                packed + packedIndex(row, word, rows, words), slab, depth, tile + row * panelRows,
                prefetcher);
        }
    }
}

inline void multiplyPacked(const WeightTile& weights, const float* packed, bool asBfloats, std::uint32_t rows,
                           float* tile) {
    if (HWY_TARGET == HWY_AVX3 && asBfloats) {
        return multiplySlabs<HWY_TARGET == HWY_AVX3>(weights, packed, rows, tile);
    }
    multiplySlabs<false>(weights, packed, rows, tile);
}

} // namespace lamella::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
