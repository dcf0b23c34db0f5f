#pragma once

#include "base/dtype.h"

// How a GPU holds a row, and every device a row of the cache. Floating-point rows are as in the file, padded
// to eight values. Every quantised format is repacked, without loss, into the same four planes, so that one
// decoder serves them all:
//
//   low bits of the codes | high bits | each group's integers | each block's halves
//
// The codes are in the words of `packFields`.
namespace lamella {

inline constexpr std::uint32_t rowAlignment = 8;
/// A GPU's rows of weights start at multiples of this many bytes, which it loads at once.
inline constexpr std::uint64_t wideLoadBytes = 16;

std::uint64_t packedRowBytes(DType type, std::uint32_t columns);

/// `stored` is one row as its file has it. The padding of `packed` is left as it was.
void packRow(DType type, std::span<const std::byte> stored, std::span<std::byte> packed);

/// For the types that a cache can have.
void decodeCacheRow(DType type, std::span<const std::byte> packed, std::span<float> values);
/// Rounds to the nearest. A value past the type's range becomes infinite.
void encodeCacheRow(DType type, std::span<const float> values, std::span<std::byte> packed);

} // namespace lamella
