#pragma once

#include <array>
#include <cstddef>

namespace lamella {

/// Logits are worked on this many at a time.
inline constexpr std::size_t logitBlock = 64;

/// `exp((logit - highest) * scale)` for a block of logits, none above `highest`: to about two units in the
/// last place, the same on every processor, and 0 where the result would be subnormal.
std::array<float, logitBlock> exponentials(const float* block, float highest, float scale);

} // namespace lamella
