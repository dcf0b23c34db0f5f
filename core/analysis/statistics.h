#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace lamella {

/// Of the finite values; all zero when there are none.
struct Statistics {
    double minimum = 0;
    double maximum = 0;
    double mean = 0;
    double rms = 0;
    /// How many are NaN or infinite.
    std::size_t notFinite = 0;
};

Statistics statisticsOf(std::span<const float> values);

bool areFinite(std::span<const float> values);
double sumOf(std::span<const float> values);

/// The magnitude that `fraction` of the finite values do not exceed (by nearest rank); 0 when there are none.
float magnitudePercentile(std::span<const float> values, double fraction);

/// The indices of the `count` largest magnitudes, largest first. NaN is the largest, so that it is never
/// hidden.
std::vector<std::uint32_t> strongest(std::span<const float> values, std::size_t count);

/// The indices of the `count` highest values, or with `sign` -1 the lowest, in that order. NaN is first.
std::vector<std::uint32_t> furthest(std::span<const float> values, std::size_t count, float sign = 1);

/// `strongest`, at least one, with `included` in the last place if it is not among them.
std::vector<std::uint32_t> strongestWith(std::span<const float> values, std::size_t count,
                                         std::optional<std::uint32_t> included);

/// How many times the median magnitude makes a value an outlier.
inline constexpr float outlierRatio = 10;
/// The strongest outliers, at most `count`.
std::vector<std::uint32_t> outliersOf(std::span<const float> values, std::size_t count);

/// How many values lie in each of `bins` equal bands from `-reach` to `reach`.
std::vector<float> histogramOf(std::span<const float> values, double reach, std::uint32_t bins);

/// Orders values by magnitude, with infinity and then NaN above every number.
inline std::uint32_t magnitudeRank(float value) {
    return std::bit_cast<std::uint32_t>(value) & 0x7fffffffU;
}

double dotProduct(std::span<const float> left, std::span<const float> right);
/// In float32, for work over a whole matrix.
float quickDotProduct(std::span<const float> left, std::span<const float> right);
/// The Euclidean length.
double lengthOf(std::span<const float> values);

} // namespace lamella
