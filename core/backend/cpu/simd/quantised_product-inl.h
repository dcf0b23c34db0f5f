// Quantised weights times inputs that are rounded to eight bits, for any number of rows.
#if defined(LAMELLA_QUANTISED_PRODUCT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LAMELLA_QUANTISED_PRODUCT_INL
#undef LAMELLA_QUANTISED_PRODUCT_INL
#else
#define LAMELLA_QUANTISED_PRODUCT_INL
#endif

#include "backend/cpu/simd/byte_products-inl.h"
#include "backend/cpu/simd/panel_reader-inl.h"

#include <cfloat>

HWY_BEFORE_NAMESPACE();
namespace lamella::cpu::HWY_NAMESPACE {

inline void quantiseInput(std::span<const float> row, InputChunk* chunks, std::size_t stride) {
    constexpr std::size_t vectors = chunkColumns / lanes;
    for (std::size_t first = 0; first < row.size(); first += chunkColumns, chunks += stride) {
        Floats values[vectors];
        // Compared as bits, so that a NaN is the largest and reaches the scale.
        Integers largest = hn::Zero(i32);
        LAMELLA_UNROLLED
        for (std::size_t vector = 0; vector < vectors; ++vector) {
            values[vector] = loadWithin(row.data(), first + vector * lanes, row.size());
            largest = hn::Max(largest, hn::BitCast(i32, hn::Abs(values[vector])));
        }
        const float scale = std::bit_cast<float>(hn::GetLane(hn::MaxOfLanes(i32, largest))) * (1.0F / 127);
        const Floats inverse = hn::Set(f32, scale >= FLT_MIN ? 1 / scale : 0);
        Integers sums[2] = {hn::Zero(i32), hn::Zero(i32)};
        LAMELLA_UNROLLED
        for (std::size_t vector = 0; vector < vectors; ++vector) {
            // The sum's last place is worth one, so the level lands, rounded, in its lowest bits.
            const Floats rounder = hn::Set(f32, 0x1.8p23F);
            const Integers levels =
                hn::BitCast(i32, values[vector] * inverse + rounder) - hn::BitCast(i32, rounder);
            const hn::Rebind<std::int8_t, decltype(i32)> narrow;
            hn::StoreU(hn::DemoteTo(narrow, levels), narrow, &chunks->levels[vector * lanes]);
            sums[2 * vector / vectors] = sums[2 * vector / vectors] - levels;
        }
        // One reduction serves both halves, whose sums fit in 16 bits each.
        const auto both = static_cast<std::uint32_t>(
            hn::GetLane(hn::SumOfLanes(i32, sums[0] + hn::ShiftLeft<16>(sums[1]))));
        const auto low = static_cast<std::int16_t>(both);
        const auto high = static_cast<std::int16_t>((both - low) >> 16U);
        chunks->scale = scale;
        chunks->negatedSums = {low, high, low + high};
    }
}

/// Some outputs of one chunk, unpacked once and held in registers while every row goes by.
template <DType Type, bool HasDot>
struct HeldWeights {
    using Reader = PanelReader<Type>;
    using Products = ByteProducts<HasDot, Reader::codeBits, Reader::zeroCode>;
    static constexpr std::size_t vectors = hasManyRegisters ? 2 : 1;
    static constexpr std::size_t groupQuads = chunkQuads / Reader::groups;

    HWY_INLINE HeldWeights(const Reader& reader, std::size_t firstOutput) {
        LAMELLA_UNROLLED
        for (std::size_t vector = 0; vector < vectors; ++vector) {
            const std::size_t output = firstOutput + vector * lanes;
            LAMELLA_UNROLLED
            for (std::size_t quad = 0; quad < chunkQuads; ++quad) {
                codes[vector][quad] = Products::prepare(reader.codes(quad, output));
            }
            LAMELLA_UNROLLED
            for (std::size_t group = 0; group < Reader::groups; ++group) {
                scales[vector][group] = reader.scale(group, output);
                if constexpr (Reader::format.hasOffset) {
                    offsets[vector][group] = reader.offset(group, output);
                }
            }
        }
    }

    /// Several rows at once, so that their chains of products overlap.
    template <std::size_t RowCount>
    HWY_INLINE void addTo(float* tile, const InputChunk* inputs) const {
        Floats scaled[RowCount][vectors];
        LAMELLA_UNROLLED
        for (std::size_t group = 0; group < Reader::groups; ++group) {
            const std::size_t sumIndex = Reader::groups == 1 ? 2 : group;
            Products products[RowCount][vectors];
            if constexpr (!Products::centres && Reader::zeroCode != 0) {
                LAMELLA_EACH_SUM(RowCount, vectors) {
                    products[row][vector].total = hn::ShiftLeft<std::countr_zero(Reader::zeroCode)>(
                        hn::Set(i32, inputs[row].negatedSums[sumIndex]));
                }
            }
            LAMELLA_UNROLLED
            for (std::size_t inGroup = 0; inGroup < groupQuads; ++inGroup) {
                const std::size_t quad = group * groupQuads + inGroup;
                LAMELLA_EACH_SUM(RowCount, vectors) {
                    products[row][vector].template add<groupQuads>(
                        codes[vector][quad], broadcastWord(&inputs[row].levels[4 * quad]), inGroup);
                }
            }
            LAMELLA_EACH_SUM(RowCount, vectors) {
                const Floats sum = hn::ConvertTo(f32, products[row][vector].total);
                Floats& result = scaled[row][vector];
                result =
                    group == 0 ? sum * scales[vector][group] : hn::MulAdd(sum, scales[vector][group], result);
                if constexpr (Reader::format.hasOffset) {
                    const Floats negatedSum =
                        hn::ConvertTo(f32, hn::Set(i32, inputs[row].negatedSums[sumIndex]));
                    result = hn::NegMulAdd(negatedSum, offsets[vector][group], result);
                }
            }
        }
        LAMELLA_EACH_SUM(RowCount, vectors) {
            float* sum = tile + row * panelRows + vector * lanes;
            hn::Store(hn::MulAdd(scaled[row][vector], hn::Set(f32, inputs[row].scale), hn::Load(f32, sum)),
                      f32, sum);
        }
    }

    Words codes[vectors][chunkQuads];
    Floats scales[vectors][Reader::groups];
    Floats offsets[vectors][Reader::groups];
};

template <DType Type, bool HasDot, bool OneRow>
HWY_NOINLINE void multiplyPanel(const WeightTile& weights, const InputChunk* HWY_RESTRICT inputs,
                                std::size_t rows, float* HWY_RESTRICT tile) {
    using Held = HeldWeights<Type, HasDot>;
    constexpr std::size_t together = 2;
    constexpr PanelLayout layout = Held::Reader::layout;
    const std::size_t chunks = ceilDiv(weights.columns, chunkColumns);
    const std::byte* panel = weights.panel;
    for (std::size_t chunk = 0; chunk < chunks; ++chunk, inputs += rows) {
        const typename Held::Reader reader(panel, chunk);
        constexpr std::size_t chunkShare = layout.block / Held::Reader::blockChunks;
        prefetchAhead<chunkShare>(panel + chunk * chunkShare);
        for (std::size_t output = 0; output < panelRows; output += Held::vectors * lanes) {
            const Held held(reader, output);
            std::size_t row = 0;
            for (; !OneRow && row + together <= rows; row += together) {
                held.template addTo<together>(tile + row * panelRows + output, inputs + row);
            }
            if (OneRow || row < rows) {
                held.template addTo<1>(tile + row * panelRows + output, inputs + row);
            }
        }
    }
}

template <bool HasDot>
void multiplyQuantised(const WeightTile& weights, const InputChunk* chunks, std::uint32_t rows, float* tile) {
    std::fill_n(tile, std::size_t{rows} * panelRows, 0.0F);
    withQuantisedType(weights.type, [&]<DType Type>() {
        (rows == 1 ? multiplyPanel<Type, HasDot, true> : multiplyPanel<Type, HasDot, false>)(weights, chunks,
                                                                                             rows, tile);
    });
}

} // namespace lamella::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
