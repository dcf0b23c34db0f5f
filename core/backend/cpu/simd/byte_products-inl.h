// Sums of the products of four bytes, in each lane: the one step that differs between processors.
#if defined(LAMELLA_BYTE_PRODUCTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LAMELLA_BYTE_PRODUCTS_INL
#undef LAMELLA_BYTE_PRODUCTS_INL
#else
#define LAMELLA_BYTE_PRODUCTS_INL
#endif

#include "backend/cpu/simd/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lamella::cpu::HWY_NAMESPACE {

/// Multiplies weights, given as codes of `CodeBits` bits, by signed levels. With `HasDot` it uses VNNI or
/// NEON's dot product. Those are written as assembly, because Highway 1.0 has no such operation, and no
/// target that matches the processors which have them.
template <bool HasDot, std::uint32_t CodeBits, std::uint32_t ZeroCode>
struct ByteProducts {
    /// Whether the codes lose their zero before the product. If not, the caller corrects the sum.
    static constexpr bool centres = HWY_ARCH_ARM || (!HasDot && CodeBits == 8);

    static HWY_INLINE Words prepare(Words codes) {
        return centres ? hn::BitCast(u32, hn::BitCast(u8, codes) - hn::Set(u8, ZeroCode)) : codes;
    }

    explicit HWY_INLINE ByteProducts(Integers start = hn::Zero(i32)) : total(start), pairs(hn::Zero(i16)) {}

    /// `quad` counts from 0 to `Quads` in each sum.
    template <std::size_t Quads>
    HWY_INLINE void add(Words weights, Words levels, [[maybe_unused]] std::size_t quad) {
#if HWY_ARCH_ARM
        const int8x16_t left = hn::BitCast(i8, weights).raw;
        const int8x16_t right = hn::BitCast(i8, levels).raw;
        if constexpr (HasDot) {
            asm(".arch armv8.2-a+dotprod+crypto\nsdot %0.4s, %1.16b, %2.16b"
                : "+w"(total.raw)
                : "w"(left), "w"(right));
        } else {
            const int16x8_t products =
                vpaddq_s16(vmull_s8(vget_low_s8(left), vget_low_s8(right)), vmull_high_s8(left, right));
            total.raw = vpadalq_s16(total.raw, products);
        }
#else
        if constexpr (HasDot) {
#if HWY_TARGET == HWY_AVX3
            asm("vpdpbusd %2, %1, %0" : "+v"(total.raw) : "v"(weights.raw), "v"(levels.raw));
#else
            asm("%{vex%} vpdpbusd %2, %1, %0" : "+x"(total.raw) : "x"(weights.raw), "x"(levels.raw));
#endif
        } else {
            // Narrow codes leave room to add several products in 16 bits.
            constexpr std::size_t run = std::min<std::size_t>(Quads, CodeBits == 8 ? 1 : 128U >> CodeBits);
            const Shorts products = centres
                                        ? multiplyPairs(hn::BitCast(u32, hn::Abs(hn::BitCast(i8, weights))),
                                                        withSignsOf(levels, weights))
                                        : multiplyPairs(weights, levels);
            pairs = quad % run == 0 ? products : pairs + products;
            // Without this the compiler regroups the sums, and keeps every product until the end.
            asm("" : "+v"(pairs.raw));
            if (quad % run == run - 1) {
                total = total + addPairs(pairs);
                asm("" : "+v"(total.raw));
            }
        }
#endif
    }

    using Shorts = hn::Vec<hn::ScalableTag<std::int16_t>>;
    Integers total;
    Shorts pairs;

private:
#if HWY_TARGET == HWY_AVX3
    static HWY_INLINE Shorts multiplyPairs(Words a, Words b) {
        return {_mm512_maddubs_epi16(a.raw, b.raw)};
    }
    static HWY_INLINE Integers addPairs(Shorts a) {
        return {_mm512_madd_epi16(a.raw, hn::Set(i16, 1).raw)};
    }
    static HWY_INLINE Words withSignsOf(Words a, Words b) {
        return {_mm512_mask_sub_epi8(a.raw, _mm512_movepi8_mask(b.raw), hn::Zero(i8).raw, a.raw)};
    }
#elif HWY_TARGET == HWY_AVX2
    static HWY_INLINE Shorts multiplyPairs(Words a, Words b) {
        return {_mm256_maddubs_epi16(a.raw, b.raw)};
    }
    static HWY_INLINE Integers addPairs(Shorts a) {
        return {_mm256_madd_epi16(a.raw, hn::Set(i16, 1).raw)};
    }
    static HWY_INLINE Words withSignsOf(Words a, Words b) {
        return {_mm256_sign_epi8(a.raw, b.raw)};
    }
#elif HWY_TARGET == HWY_SSE4
    static HWY_INLINE Shorts multiplyPairs(Words a, Words b) {
        return {_mm_maddubs_epi16(a.raw, b.raw)};
    }
    static HWY_INLINE Integers addPairs(Shorts a) {
        return {_mm_madd_epi16(a.raw, hn::Set(i16, 1).raw)};
    }
    static HWY_INLINE Words withSignsOf(Words a, Words b) {
        return {_mm_sign_epi8(a.raw, b.raw)};
    }
#endif
};

} // namespace lamella::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
