#pragma once

#include <cstddef>
#include <span>

// The inner loops of the analyses that read whole matrices on the host, in the processor's widest vectors.
namespace lamella {

void addScaled(std::span<float> sum, std::span<const float> values, float factor);

inline constexpr std::size_t tileRows = 4;
inline constexpr std::size_t tileColumns = 256;

/// `tileRows` rows of `depth` values, times `depth` rows of `tileColumns`.
void multiplyTile(const float* rows, const float* matrix, std::size_t depth, float* products);

/// Over `tileColumns` values: how much the L1 norm of `whole` falls without `factor` times `part`.
float normLostWithout(const float* whole, const float* part, float factor);

} // namespace lamella
