#include "arithmetic_steps.h"

#include "statistics.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace lamella {

double normDivisor(std::span<const float> values, float epsilon) {
    return std::sqrt(dotProduct(values, values) / static_cast<double>(values.size()) + epsilon);
}

std::vector<float> normalised(std::span<const float> values, float epsilon) {
    const double divisor = normDivisor(values, epsilon);
    std::vector<float> result(values.size());
    std::ranges::transform(values, result.begin(),
                           [&](float value) { return static_cast<float>(value / divisor); });
    return result;
}

float silu(float gate) {
    return gate / (1 + std::exp(-gate));
}

std::vector<float> silu(std::span<const float> gates) {
    std::vector<float> result(gates.size());
    std::ranges::transform(gates, result.begin(), [](float gate) { return silu(gate); });
    return result;
}

Range positionsInSight(std::uint32_t position, std::uint32_t window) {
    const std::uint32_t end = position + 1;
    return {window == 0 ? 0 : end - std::min(end, window), end};
}

double shareOfSquares(std::span<const float> values, std::span<const std::uint32_t> indices) {
    double held = 0;
    for (const std::uint32_t index : indices) {
        held += double{values[index]} * values[index];
    }
    return held == 0 ? 0 : held / dotProduct(values, values);
}

double cosineBetween(std::span<const float> left, std::span<const float> right) {
    const double lengths = lengthOf(left) * lengthOf(right);
    return lengths == 0 ? 0 : dotProduct(left, right) / lengths;
}

double lengthRatio(std::span<const float> part, std::span<const float> whole) {
    const double length = lengthOf(part);
    return length == 0 ? 0 : length / lengthOf(whole);
}

std::size_t fewestHolding(std::span<const float> values, double share) {
    std::vector<float> heap(values.begin(), values.end());
    std::ranges::make_heap(heap, {}, magnitudeRank);
    const double wanted = share * dotProduct(values, values);
    double held = 0;
    while (held < wanted && !heap.empty()) {
        held += double{heap.front()} * heap.front();
        std::ranges::pop_heap(heap, {}, magnitudeRank);
        heap.pop_back();
    }
    return values.size() - heap.size();
}

RotaryPair rotaryPairOf(std::span<const float> head, std::uint32_t pair) {
    const float x = head[pair];
    const float y = head[pair + head.size() / 2];
    return {x, y, std::hypot(x, y), std::atan2(y, x)};
}

RotaryTurn rotaryTurnOf(float frequency, std::uint32_t position) {
    constexpr double fullTurn = 2 * std::numbers::pi;
    const double radians = double{frequency} * position;
    const double turns = std::floor(radians / fullTurn);
    return {radians, turns, (radians / fullTurn - turns) * 360};
}

std::vector<double> rotaryWavelengths(const ModelSpec& spec) {
    std::vector<double> wavelengths;
    for (const float frequency : rotaryFrequencies(spec)) {
        wavelengths.push_back(2 * std::numbers::pi / frequency);
    }
    return wavelengths;
}

} // namespace lamella
