#pragma once

#include "base/dtype.h"

// How a device holds a row. Floating-point rows are as in the file, padded to eight values. Every quantised
// format is repacked, without loss, into the same four planes, so that one decoder serves them all:
//
//   low bits of the codes | high bits | each group's integers | each block's halves
//
// In a plane of B-bit fields a 32-bit word holds 8 / B runs of four values: run k is at bit k * B of the four
// bytes.
namespace lamella {

inline constexpr std::uint32_t rowAlignment = 8;

/// The width of the first plane's fields; the second has the rest of the code.
std::uint32_t lowBitsOf(const Format& format);

std::uint64_t packedRowBytes(DType type, std::uint32_t columns);

/// `stored` is one row as its file has it. The padding of `packed` is left as it was.
void packRow(DType type, std::span<const std::byte> stored, std::span<std::byte> packed);

/// For the types that a cache can have.
void decodeCacheRow(DType type, std::span<const std::byte> packed, std::span<float> values);

} // namespace lamella
