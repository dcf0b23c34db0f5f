#include "statistics.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>
#include <limits>
#include <numeric>

namespace lamella {

Statistics statisticsOf(std::span<const float> values) {
    float minimum = std::numeric_limits<float>::max();
    float maximum = std::numeric_limits<float>::lowest();
    double sum = 0;
    double squares = 0;
    std::size_t finite = 0;
    for (const float value : values) {
        if (std::isfinite(value)) {
            minimum = std::min(minimum, value);
            maximum = std::max(maximum, value);
            sum += value;
            squares += double{value} * value;
            ++finite;
        }
    }
    if (finite == 0) {
        return {.notFinite = values.size()};
    }
    const auto count = static_cast<double>(finite);
    return {minimum, maximum, sum / count, std::sqrt(squares / count), values.size() - finite};
}

float magnitudePercentile(std::span<const float> values, double fraction) {
    std::vector<float> magnitudes;
    magnitudes.reserve(values.size());
    for (const float value : values) {
        if (std::isfinite(value)) {
            magnitudes.push_back(std::abs(value));
        }
    }
    if (magnitudes.empty()) {
        return 0;
    }
    const auto count = static_cast<double>(magnitudes.size());
    const auto rank = static_cast<std::ptrdiff_t>(std::clamp(std::ceil(fraction * count), 1.0, count));
    const auto nth = magnitudes.begin() + rank - 1;
    std::nth_element(magnitudes.begin(), nth, magnitudes.end());
    return *nth;
}

std::vector<std::uint32_t> strongest(std::span<const float> values, std::size_t count) {
    std::vector<std::uint32_t> order(values.size());
    std::iota(order.begin(), order.end(), 0U);
    const auto end = order.begin() + static_cast<std::ptrdiff_t>(std::min(count, order.size()));
    std::partial_sort(order.begin(), end, order.end(), [values](std::uint32_t left, std::uint32_t right) {
        const std::uint32_t leftRank = magnitudeRank(values[left]);
        const std::uint32_t rightRank = magnitudeRank(values[right]);
        return leftRank != rightRank ? leftRank > rightRank : left < right;
    });
    return {order.begin(), end};
}

std::vector<std::uint32_t> strongestWith(std::span<const float> values, std::size_t count,
                                         std::optional<std::uint32_t> included) {
    std::vector<std::uint32_t> indices = strongest(values, std::max<std::size_t>(count, 1));
    if (included && std::ranges::find(indices, *included) == indices.end()) {
        indices.back() = *included;
    }
    return indices;
}

std::vector<std::uint32_t> outliersOf(std::span<const float> values, std::size_t count) {
    const float bound = outlierRatio * magnitudePercentile(values, 0.5);
    const auto beyond =
        std::ranges::count_if(values, [bound](float value) { return std::abs(value) > bound; });
    return strongest(values, std::min<std::size_t>(count, beyond));
}

std::vector<float> histogramOf(std::span<const float> values, double reach, std::uint32_t bins) {
    std::vector<float> counts(bins);
    for (const float value : values) {
        if (std::abs(value) < reach) {
            ++counts[std::min(static_cast<std::uint32_t>((value / reach + 1) / 2 * bins), bins - 1)];
        }
    }
    return counts;
}

bool areFinite(std::span<const float> values) {
    std::uint32_t largest = 0;
    for (const float value : values) {
        largest = std::max(largest, magnitudeRank(value));
    }
    return largest < magnitudeRank(std::numeric_limits<float>::infinity());
}

double sumOf(std::span<const float> values) {
    return std::accumulate(values.begin(), values.end(), 0.0);
}

std::vector<std::uint32_t> furthest(std::span<const float> values, std::size_t count, float sign) {
    const auto key = [&](std::uint32_t index) {
        return std::pair(std::isnan(values[index]) ? -std::numeric_limits<float>::infinity()
                                                   : -sign * values[index],
                         index);
    };
    std::vector<std::uint32_t> order(values.size());
    std::iota(order.begin(), order.end(), 0);
    count = std::min(count, order.size());
    std::ranges::partial_sort(order, order.begin() + static_cast<std::ptrdiff_t>(count), {}, key);
    order.resize(count);
    return order;
}

float quickDotProduct(std::span<const float> left, std::span<const float> right) {
    // The compiler may not reorder one sum, so the vector lanes each get their own.
    using Lanes = float __attribute__((vector_size(16)));
    const auto product =
        [ a = left.data(), b = right.data() ](std::size_t at) __attribute__((always_inline)) {
        Lanes first;
        Lanes second;
        std::memcpy(&first, a + at, sizeof first);
        std::memcpy(&second, b + at, sizeof second);
        return first * second;
    };
    const std::size_t count = left.size();
    Lanes even{};
    Lanes odd{};
    std::size_t index = 0;
    for (; index + 16 <= count; index += 16) {
        even += product(index) + product(index + 4);
        odd += product(index + 8) + product(index + 12);
    }
    even += odd;
    float sum = even[0] + even[1] + even[2] + even[3];
    for (; index < count; ++index) {
        sum += left[index] * right[index];
    }
    return sum;
}

double dotProduct(std::span<const float> left, std::span<const float> right) {
    return std::transform_reduce(left.begin(), left.end(), right.begin(), 0.0, std::plus<>(),
                                 [](double a, double b) { return a * b; });
}

double lengthOf(std::span<const float> values) {
    return std::sqrt(dotProduct(values, values));
}

} // namespace lamella
