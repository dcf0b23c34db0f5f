#pragma once

#include "base/arithmetic.h"
#include "base/panel.h"

// The processor rearranges a product's input before it multiplies. These are the forms, and their room.
namespace lamella {

/// 32 of a product's inputs, rounded to `scale * level`.
struct alignas(16) InputChunk {
    std::array<std::int8_t, chunkColumns> levels;
    float scale;
    /// Minus the sum of the levels: of the first half, the second, and both.
    std::array<std::int32_t, 3> negatedSums;
};

inline constexpr std::uint32_t packedRowMultiple = 12;

constexpr std::uint64_t quantisedInputBytes(std::uint32_t rows, std::uint32_t columns) {
    return std::uint64_t{rows} * ceilDiv(columns, chunkColumns) * sizeof(InputChunk);
}

constexpr std::uint64_t packedInputBytes(std::uint32_t rows, std::uint32_t columns) {
    return std::uint64_t{roundUp(rows, packedRowMultiple)} * roundUp(columns, chunkColumns) * sizeof(float);
}

} // namespace lamella
