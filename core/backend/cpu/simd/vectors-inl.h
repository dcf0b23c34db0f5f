// Loads, sums and the exponential. Like every `-inl.h`, it is compiled once for each instruction set.
#if defined(LAMELLA_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LAMELLA_VECTORS_INL
#undef LAMELLA_VECTORS_INL
#else
#define LAMELLA_VECTORS_INL
#endif

#include "backend/cpu/kernels.h"
#include "base/arithmetic.h"

#include <hwy/highway.h>

#include <algorithm>
#include <cstring>

#define LAMELLA_UNROLLED _Pragma("GCC unroll 32")

HWY_BEFORE_NAMESPACE();
namespace lamella::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> f32;
constexpr hn::ScalableTag<std::int32_t> i32;
constexpr hn::ScalableTag<std::uint32_t> u32;
constexpr hn::ScalableTag<std::int16_t> i16;
constexpr hn::ScalableTag<std::uint8_t> u8;
constexpr hn::ScalableTag<std::int8_t> i8;
using Floats = hn::Vec<hn::ScalableTag<float>>;
using Integers = hn::Vec<hn::ScalableTag<std::int32_t>>;
using Words = hn::Vec<hn::ScalableTag<std::uint32_t>>;

constexpr std::size_t lanes = hn::MaxLanes(f32);
constexpr bool hasManyRegisters = HWY_TARGET == HWY_AVX3 || HWY_ARCH_ARM;
constexpr std::size_t cacheLine = 64;

template <class Tag>
HWY_INLINE auto loadAs(Tag tag, const void* from) {
    return hn::BitCast(
        tag, hn::LoadU(hn::Repartition<std::uint8_t, Tag>(), static_cast<const std::uint8_t*>(from)));
}

/// Four bytes, in every lane.
HWY_INLINE Words broadcastWord(const void* from) {
    std::uint32_t word = 0;
    std::memcpy(&word, from, sizeof word);
    return hn::Set(u32, word);
}

template <class Narrow>
HWY_INLINE Integers loadWidened(const void* from) {
    return hn::PromoteTo(i32, loadAs(hn::Rebind<Narrow, decltype(i32)>(), from));
}

template <DType Type>
HWY_INLINE Floats loadFloats(const void* from) {
    if constexpr (Type == DType::F32) {
        return loadAs(f32, from);
    } else if constexpr (Type == DType::BF16) {
        return hn::BitCast(f32, hn::ShiftLeft<16>(loadWidened<std::uint16_t>(from)));
    } else {
#if HWY_TARGET == HWY_SSE4
        // Highway's own emulation loses infinities.
        const Integers half = loadWidened<std::uint16_t>(from);
        const Integers shifted = hn::ShiftLeft<13>(half & hn::Set(i32, 0x7fff));
        const auto isSpecial = hn::RebindMask(f32, shifted > hn::Set(i32, (0x7c00 << 13) - 1));
        const Floats magnitude =
            hn::IfThenElse(isSpecial, hn::BitCast(f32, shifted | hn::Set(i32, 0x7f800000)),
                           hn::BitCast(f32, shifted) * hn::Set(f32, 0x1p112F));
        return hn::CopySignToAbs(magnitude, hn::BitCast(f32, hn::ShiftLeft<16>(half)));
#elif HWY_ARCH_ARM
        return Floats(vcvt_f32_f16(vreinterpret_f16_u8(vld1_u8(static_cast<const std::uint8_t*>(from)))));
#else
        return hn::PromoteTo(f32, loadAs(hn::Rebind<hwy::float16_t, decltype(f32)>(), from));
#endif
    }
}

template <DType Type>
constexpr std::size_t valueBytes = formatConstant<Type>.blockBytes;

/// A vector from `row[column]` on, with zeros from `columns` on.
template <DType Type = DType::F32>
HWY_INLINE Floats loadWithin(const void* row, std::size_t column, std::size_t columns) {
    const auto* bytes = static_cast<const std::byte*>(row);
    if (HWY_LIKELY(column + lanes <= columns)) {
        return loadFloats<Type>(bytes + column * valueBytes<Type>);
    }
    float padded[lanes] = {};
    if (column < columns) {
        std::memcpy(padded, bytes + column * valueBytes<Type>, (columns - column) * valueBytes<Type>);
    }
    return loadFloats<Type>(padded);
}

/// Stores the lanes that fall before `columns`.
HWY_INLINE void storeWithin(Floats values, float* row, std::size_t column, std::size_t columns) {
    if (HWY_LIKELY(column + lanes <= columns)) {
        hn::StoreU(values, f32, row + column);
    } else {
        float padded[lanes];
        hn::StoreU(values, f32, padded);
        std::memcpy(row + column, padded, (columns - column) * sizeof(float));
    }
}

HWY_INLINE float sumOf(Floats values) {
    return hn::GetLane(hn::SumOfLanes(f32, values));
}

/// Lane `i` of the result is the sum of `vectors[i]`'s lanes. It overwrites `vectors`.
template <std::size_t Count = lanes>
HWY_INLINE Floats sumEach(Floats* vectors) {
    if constexpr (Count == 1) {
        return vectors[0];
    } else {
        LAMELLA_UNROLLED
        for (std::size_t pair = 0; pair < Count / 2; ++pair) {
            const Floats low = vectors[2 * pair];
            const Floats high = vectors[2 * pair + 1];
            vectors[pair] = hn::ConcatEven(f32, high, low) + hn::ConcatOdd(f32, high, low);
        }
        return sumEach<Count / 2>(vectors);
    }
}

HWY_INLINE void transpose(Floats (&square)[lanes]) {
    LAMELLA_UNROLLED
    for (std::size_t round = 1; round < lanes; round *= 2) {
        Floats next[lanes];
        LAMELLA_UNROLLED
        for (std::size_t pair = 0; pair < lanes / 2; ++pair) {
            next[pair] = hn::ConcatEven(f32, square[2 * pair + 1], square[2 * pair]);
            next[lanes / 2 + pair] = hn::ConcatOdd(f32, square[2 * pair + 1], square[2 * pair]);
        }
        LAMELLA_UNROLLED
        for (std::size_t row = 0; row < lanes; ++row) {
            square[row] = next[row];
        }
    }
}

/// For `x <= 0`, to about 2e-7. Unlike Highway's, it keeps a NaN, which is how an overflow gets noticed.
HWY_INLINE Floats expOfNegative(Floats x) {
    // The sum's last place is worth one, so the nearest power of two lands in its lowest bits.
    const Floats rounder = hn::Set(f32, 0x1.8p23F);
    const Floats shifted = hn::MulAdd(x, hn::Set(f32, 1.442695041F), rounder + hn::Set(f32, 127));
    const Floats power = shifted - (rounder + hn::Set(f32, 127));
    const Floats rest =
        hn::MulAdd(power, hn::Set(f32, 2.12194440e-4F), hn::MulAdd(power, hn::Set(f32, -0.693359375F), x));
    Floats series = hn::Set(f32, 1.0F / 720);
    LAMELLA_UNROLLED
    for (const float coefficient : {1.0F / 120, 1.0F / 24, 1.0F / 6, 0.5F, 1.0F, 1.0F}) {
        series = hn::MulAdd(series, rest, hn::Set(f32, coefficient));
    }
    const Floats twoToThePower = hn::BitCast(f32, hn::ShiftLeft<23>(hn::BitCast(u32, shifted)));
    return hn::IfThenZeroElse(x < hn::Set(f32, -87), series * twoToThePower);
}

/// Asks for `Bytes` bytes of a stream, some way ahead of where it is being read.
template <std::size_t Bytes, std::size_t Distance = 8192>
HWY_INLINE void prefetchAhead(const std::byte* reading) {
    LAMELLA_UNROLLED
    for (std::size_t line = 0; line < Bytes; line += cacheLine) {
        __builtin_prefetch(reading + Distance + line);
    }
}

/// `sums[row][vector] += left[row * RowStep] * right[vector]`, for each of `steps` steps along both.
template <std::size_t RowStep, std::size_t VectorStep = lanes, bool Bfloats = false, std::size_t RowCount,
          std::size_t Vectors>
HWY_INLINE void addOuterProducts(Floats (&sums)[RowCount][Vectors], const float* left, std::size_t leftStep,
                                 const float* right, std::size_t rightStep, std::size_t steps) {
#pragma GCC unroll 2
    for (std::size_t step = 0; step < steps; ++step, left += leftStep, right += rightStep) {
        Floats columns[Vectors];
        LAMELLA_UNROLLED
        for (std::size_t vector = 0; vector < Vectors; ++vector) {
            columns[vector] = hn::LoadU(f32, right + vector * VectorStep);
        }
        LAMELLA_UNROLLED
        for (std::size_t row = 0; row < RowCount; ++row) {
            const Floats factor = hn::Set(f32, left[row * RowStep]);
            LAMELLA_UNROLLED
            for (std::size_t vector = 0; vector < Vectors; ++vector) {
                Floats sum = sums[row][vector];
                if constexpr (Bfloats) {
#if HWY_TARGET == HWY_AVX3
                    asm("vdpbf16ps %2, %1, %0" : "+v"(sum.raw) : "v"(columns[vector].raw), "v"(factor.raw));
#endif
                } else {
                    sum = hn::MulAdd(factor, columns[vector], sum);
                }
                sums[row][vector] = sum;
            }
        }
    }
}

/// A loop over a tile of sums. Unrolling it is what keeps them in registers.
// clang-format off
#define LAMELLA_EACH_SUM(rowCount, vectorCount)                                                               \
    LAMELLA_UNROLLED for (std::size_t row = 0; row < (rowCount); ++row) /* NOLINT(modernize-loop-convert) */  \
    LAMELLA_UNROLLED for (std::size_t vector = 0; vector < (vectorCount); ++vector) /* NOLINT(modernize-*) */
// clang-format on

} // namespace lamella::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
