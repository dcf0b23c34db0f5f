// Norms, sums and gates.
#if defined(LAMELLA_ELEMENTWISE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LAMELLA_ELEMENTWISE_INL
#undef LAMELLA_ELEMENTWISE_INL
#else
#define LAMELLA_ELEMENTWISE_INL
#endif

#include "backend/cpu/simd/vectors-inl.h"

#include <cmath>

HWY_BEFORE_NAMESPACE();
namespace lamella::cpu::HWY_NAMESPACE {

inline void rmsNorm(std::span<const float> in, const float* gain, float epsilon, float* out) {
    Floats squares = hn::Zero(f32);
    for (std::size_t column = 0; column < in.size(); column += lanes) {
        const Floats values = loadWithin(in.data(), column, in.size());
        squares = hn::MulAdd(values, values, squares);
    }
    const Floats factor =
        hn::Set(f32, 1 / std::sqrt(sumOf(squares) / static_cast<float>(in.size()) + epsilon));
    for (std::size_t column = 0; column < in.size(); column += lanes) {
        storeWithin(loadWithin(in.data(), column, in.size()) * factor * loadWithin(gain, column, in.size()),
                    out, column, in.size());
    }
}

HWY_INLINE Floats added(Floats left, Floats right) {
    return left + right;
}

HWY_INLINE Floats gated(Floats gate, Floats up) {
    const Floats one = hn::Set(f32, 1);
    const Floats decay = expOfNegative(hn::Neg(hn::Abs(gate)));
    return gate * hn::IfThenElse(gate < hn::Zero(f32), decay, one) / (one + decay) * up;
}

template <Floats (*Combine)(Floats, Floats)>
void combineRows(Rows<const float> left, Rows<const float> right, std::uint32_t rows, std::uint32_t columns,
                 Rows<float> out) {
    for (std::size_t row = 0; row < rows; ++row) {
        for (std::size_t column = 0; column < columns; column += lanes) {
            storeWithin(
                Combine(loadWithin(left[row], column, columns), loadWithin(right[row], column, columns)),
                out[row], column, columns);
        }
    }
}

} // namespace lamella::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
