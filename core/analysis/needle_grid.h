#pragma once

#include "llama/model_spec.h"

#include <compare>
#include <cstdint>
#include <string_view>
#include <vector>

namespace lamella {

inline constexpr std::uint32_t shortestNeedleLength = 32;
inline constexpr std::uint32_t longestNeedleLength = 1U << 20U;
inline constexpr std::size_t mostNeedleLengths = 16;
inline constexpr std::size_t mostNeedleDepths = 21;
inline constexpr std::uint32_t mostNeedleTrials = 10;

/// One question. For a given model and seed, nothing else decides its text.
struct NeedleCase {
    /// 1, or 2 that have to be joined.
    std::uint32_t facts = 1;
    /// The tokens that the prompt and its reply fit in.
    std::uint32_t length = 0;
    /// The share of the filler that comes before the first fact.
    double depth = 0;
    std::uint32_t trial = 0;

    // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the generated `< 0` for a pointer comparison
    auto operator<=>(const NeedleCase&) const = default;
};

/// Which questions a needle test asks.
struct NeedleGrid {
    /// Both rise.
    std::vector<std::uint32_t> lengths;
    std::vector<double> depths{0, 0.25, 0.5, 0.75, 1};
    std::uint32_t facts = 1;
    std::uint32_t trials = 1;

    /// By length, then depth, then trial.
    std::vector<NeedleCase> cases() const;
};

// Each takes a list with commas or spaces in any order, and throws an Error that quotes what it cannot take.
/// "256, 1024, 4k".
std::vector<std::uint32_t> parseNeedleLengths(std::string_view text);
/// "0, 0.5, 1" or "0%, 50%, 100%".
std::vector<double> parseNeedleDepths(std::string_view text);

/// Lengths that double up to `longest`, with the trained one and half as much again if they lie between.
std::vector<std::uint32_t> needleLengthsUpTo(std::uint32_t longest, const ModelSpec& spec);
/// Well past the trained length.
std::uint32_t needleLengthPastTraining(const ModelSpec& spec);

} // namespace lamella
