#pragma once

#include <bit>
#include <cstdint>

// Rounding to the 16-bit formats, with no branch, so that a loop over them vectorises.
namespace lamella {

/// To the nearest multiple of `1 << dropped`, ties to even.
constexpr std::uint32_t roundBits(std::uint32_t bits, std::uint32_t dropped) {
    return (bits + (1U << (dropped - 1)) - 1 + ((bits >> dropped) & 1U)) >> dropped;
}

constexpr std::uint16_t toBfloatBits(float value) {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    const bool isNan = static_cast<std::int32_t>(bits & 0x7fffffffU) > 0x7f800000;
    return static_cast<std::uint16_t>(isNan ? 0x7fffU : roundBits(bits, 16));
}

constexpr std::uint16_t toHalfBits(float value) {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    const auto magnitude = static_cast<std::int32_t>(bits & 0x7fffffffU);
    // The last place of 0.5 is worth the smallest half, so the addition does a subnormal's rounding.
    const std::uint32_t subnormal =
        std::bit_cast<std::uint32_t>(std::bit_cast<float>(magnitude) + 0.5F) - 0x3f000000U;
    const std::uint32_t normal = roundBits(magnitude - ((127 - 15) << 23), 13);
    const std::uint32_t beyond = magnitude > 0x7f800000 ? 0x7fffU : 0x7c00U;
    const std::uint32_t isSmall = magnitude < 0x38800000 ? ~0U : 0;
    const std::uint32_t rest = magnitude < 0x47800000 ? normal : beyond;
    return static_cast<std::uint16_t>((subnormal & isSmall) | (rest & ~isSmall) | ((bits >> 16U) & 0x8000U));
}

} // namespace lamella
