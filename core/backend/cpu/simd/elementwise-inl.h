// Norms, RoPE, the cache write, sums and gates.
#if defined(LAMELLA_ELEMENTWISE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LAMELLA_ELEMENTWISE_INL
#undef LAMELLA_ELEMENTWISE_INL
#else
#define LAMELLA_ELEMENTWISE_INL
#endif

#include "backend/cpu/simd/vectors-inl.h"
#include "base/packed_row.h"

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

inline void rotate(std::span<const float> in, std::span<const float> turns, float* out) {
    const std::size_t pairs = turns.size() / 2;
    for (std::size_t pair = 0; pair < pairs; pair += lanes) {
        const Floats low = loadWithin(turns.data(), 2 * pair, turns.size());
        const Floats high = loadWithin(turns.data(), 2 * pair + lanes, turns.size());
        const Floats cosine = hn::ConcatEven(f32, high, low);
        const Floats sine = hn::ConcatOdd(f32, high, low);
        for (std::size_t head = 0; head < in.size(); head += 2 * pairs) {
            const Floats x = loadWithin(&in[head], pair, pairs);
            const Floats y = loadWithin(&in[head + pairs], pair, pairs);
            storeWithin(x * cosine - y * sine, out + head, pair, pairs);
            storeWithin(y * cosine + x * sine, out + head + pairs, pair, pairs);
        }
    }
}

inline void storeCacheRow(DType type, std::span<const float> values, std::span<std::byte> row) {
    std::size_t done = 0;
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
    const hn::Rebind<hwy::float16_t, decltype(f32)> halves;
    for (; type == DType::F16 && done + lanes <= values.size(); done += lanes) {
        hn::StoreU(hn::DemoteTo(halves, hn::LoadU(f32, &values[done])), halves,
                   reinterpret_cast<hwy::float16_t*>(&row[2 * done]));
    }
#endif
    if (done < values.size()) {
        encodeCacheRow(type, values.subspan(done), row.subspan(2 * done));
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
