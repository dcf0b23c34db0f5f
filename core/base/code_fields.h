#pragma once

#include <array>
#include <cstdint>
#include <cstring>

namespace lamella {

/// Packs the `Bits` bits from bit `shift` of each of `32 / Bits` codes. The word holds runs of four codes:
/// run k is at bit `k * Bits` of its four bytes, so a shift and a mask give four neighbouring codes.
template <unsigned Bits>
std::uint32_t packFields(const std::uint8_t* codes, unsigned shift) {
    constexpr std::uint32_t mask = ((1U << Bits) - 1) * 0x01010101U;
    std::array<std::uint32_t, 8 / Bits> runs{};
    std::memcpy(runs.data(), codes, sizeof runs);
    std::uint32_t word = 0;
#pragma GCC unroll 8
    for (unsigned run = 0; run < runs.size(); ++run) {
        word |= ((runs[run] >> shift) & mask) << (run * Bits);
    }
    return word;
}

} // namespace lamella
