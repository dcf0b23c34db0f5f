#pragma once

#include "base/dtype.h"

namespace lamella {

/// A block of any quantised format, taken apart without loss. `Format` says how the parts make a value.
struct QuantisedBlock {
    std::array<std::uint8_t, 256> codes;
    std::array<std::int8_t, 16> groupScales;
    std::array<std::int8_t, 16> groupOffsets;
    /// The bits of half-precision numbers.
    std::uint16_t scale;
    std::uint16_t offset;
};

/// Reads one block, and sets only the parts that its format has.
void unpack(DType type, const std::byte* stored, QuantisedBlock& block);

int levelOf(const Format& format, std::uint8_t code);

} // namespace lamella
