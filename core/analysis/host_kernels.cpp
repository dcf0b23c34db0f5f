// Highway includes this file again for each instruction set.
#include "analysis/host_kernels.h"

#ifndef __x86_64__
#define HWY_COMPILE_ONLY_STATIC
#endif
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "analysis/host_kernels.cpp"
#include <hwy/foreach_target.h>
// Only after that.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lamella::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<float, 16> floats;

void addScaledLanes(float* sum, const float* values, std::size_t count, float factor) {
    const std::size_t lanes = hn::Lanes(floats);
    std::size_t at = 0;
    for (; at + lanes <= count; at += lanes) {
        hn::StoreU(
            hn::MulAdd(hn::Set(floats, factor), hn::LoadU(floats, values + at), hn::LoadU(floats, sum + at)),
            floats, sum + at);
    }
    for (; at < count; ++at) {
        sum[at] += factor * values[at];
    }
}

void multiplyTileLanes(const float* rows, const float* matrix, std::size_t depth, float* products) {
    using Vector = hn::Vec<decltype(floats)>;
    static_assert(tileRows == 4);
    const std::size_t lanes = hn::Lanes(floats);
    for (std::size_t column = 0; column < tileColumns; column += 2 * lanes) {
        // Eight sums at once hide a multiply-add's latency. Not every target's vectors can be in an array.
        Vector left0 = hn::Zero(floats);
        Vector left1 = left0, left2 = left0, left3 = left0;
        Vector right0 = left0, right1 = left0, right2 = left0, right3 = left0;
        for (std::size_t inner = 0; inner < depth; ++inner) {
            const Vector first = hn::LoadU(floats, matrix + inner * tileColumns + column);
            const Vector second = hn::LoadU(floats, matrix + inner * tileColumns + column + lanes);
            const auto step = [&](std::size_t row, Vector& left, Vector& right) HWY_ATTR {
                const Vector factor = hn::Set(floats, rows[row * depth + inner]);
                left = hn::MulAdd(factor, first, left);
                right = hn::MulAdd(factor, second, right);
            };
            step(0, left0, right0);
            step(1, left1, right1);
            step(2, left2, right2);
            step(3, left3, right3);
        }
        const auto store = [&](std::size_t row, Vector left, Vector right) HWY_ATTR {
            hn::StoreU(left, floats, products + row * tileColumns + column);
            hn::StoreU(right, floats, products + row * tileColumns + column + lanes);
        };
        store(0, left0, right0);
        store(1, left1, right1);
        store(2, left2, right2);
        store(3, left3, right3);
    }
}

float normLostLanes(const float* whole, const float* part, float factor) {
    auto lost = hn::Zero(floats);
    for (std::size_t at = 0; at < tileColumns; at += hn::Lanes(floats)) {
        const auto with = hn::LoadU(floats, whole + at);
        const auto without = hn::NegMulAdd(hn::Set(floats, factor), hn::LoadU(floats, part + at), with);
        lost = hn::Add(lost, hn::Sub(hn::Abs(with), hn::Abs(without)));
    }
    return hn::GetLane(hn::SumOfLanes(floats, lost));
}

} // namespace lamella::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lamella {

HWY_EXPORT(addScaledLanes);
HWY_EXPORT(multiplyTileLanes);
HWY_EXPORT(normLostLanes);

void addScaled(std::span<float> sum, std::span<const float> values, float factor) {
    HWY_DYNAMIC_DISPATCH(addScaledLanes)(sum.data(), values.data(), sum.size(), factor);
}

void multiplyTile(const float* rows, const float* matrix, std::size_t depth, float* products) {
    HWY_DYNAMIC_DISPATCH(multiplyTileLanes)(rows, matrix, depth, products);
}

float normLostWithout(const float* whole, const float* part, float factor) {
    return HWY_DYNAMIC_DISPATCH(normLostLanes)(whole, part, factor);
}

} // namespace lamella
#endif
