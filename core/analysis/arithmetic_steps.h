#pragma once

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

/// The cosine of the angle between two vectors; 0 when one has no length.
double cosineBetween(std::span<const float> left, std::span<const float> right);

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
    /// The positions that one full turn takes.
    double wavelength = 0;
};

RotaryTurn rotaryTurnOf(float frequency, std::uint32_t position);

} // namespace lamella
