#pragma once

#include "llama/model_spec.h"
#include "program/tap.h"

#include <cstdint>
#include <span>
#include <vector>

// The values that lie between two taps, worked out from the first so that they can be shown.
namespace lamella {

/// What RMSNorm divides by: `sqrt(mean(x^2) + epsilon)`.
double normDivisor(std::span<const float> values, float epsilon);
/// RMSNorm before its gain.
std::vector<float> normalised(std::span<const float> values, float epsilon);

float silu(float gate);
std::vector<float> silu(std::span<const float> gates);

/// The positions that a token attends to. `window` is 0 for none.
Range positionsInSight(std::uint32_t position, std::uint32_t window);

/// The share of the sum of squares that the values at `indices` hold.
double shareOfSquares(std::span<const float> values, std::span<const std::uint32_t> indices);

/// The cosine of the angle between two vectors; 0 when one has no length.
double cosineBetween(std::span<const float> left, std::span<const float> right);

/// 0 when `part` has no length.
double lengthRatio(std::span<const float> part, std::span<const float> whole);

/// The fewest values that hold `share` of the sum of squares.
std::size_t fewestHolding(std::span<const float> values, double share);

/// One pair of a head's dimensions as a point in a plane.
struct RotaryPair {
    float x = 0;
    float y = 0;
    double length = 0;
    /// Radians from the x axis.
    double angle = 0;
};

/// Dimensions `pair` and `pair + size / 2`.
RotaryPair rotaryPairOf(std::span<const float> head, std::uint32_t pair);

/// How far RoPE turns one pair.
struct RotaryTurn {
    double radians = 0;
    /// In whole turns, and what is left of them in degrees.
    double turns = 0;
    double degrees = 0;
};

RotaryTurn rotaryTurnOf(float frequency, std::uint32_t position);
/// For each pair, the positions that one full turn takes.
std::vector<double> rotaryWavelengths(const ModelSpec& spec);

} // namespace lamella
