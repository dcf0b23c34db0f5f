#include "text/exponentials.h"

#include <bit>
#include <cstdint>

namespace lamella {
namespace {

// Apart from the header's function: of one that is already declared, clang 14 makes only the first clone.
#ifdef __x86_64__
[[gnu::target_clones("avx512f", "avx2", "default")]]
#endif
std::array<float, logitBlock>
clonedExponentials(const float* block, float highest, float scale) {
    constexpr float lowest = -87;
    // Adding 1.5 * 2^23 rounds to an integer and leaves it in the low bits.
    constexpr float rounder = 12582912;
    std::array<float, logitBlock> results;
    for (std::size_t index = 0; index < logitBlock; ++index) {
        const float gap = (block[index] - highest) * scale;
        const std::uint32_t inRange = gap > lowest ? UINT32_MAX : 0;
        const auto x = std::bit_cast<float>(std::bit_cast<std::uint32_t>(gap) & inRange);
        const float shifted = x * 1.44269504F + rounder;
        const float n = shifted - rounder;
        // ln 2 in two parts, so that the first product is exact.
        const float r = x - n * 0.693359375F + n * 2.12194440e-4F;
        const float square = r * r;
        const float high = (1.F / 24 + r * (1.F / 120)) + square * (1.F / 720 + r * (1.F / 5040));
        const float series = (1.F + r) + square * ((0.5F + r * (1.F / 6)) + square * high);
        const std::uint32_t power = ((std::bit_cast<std::uint32_t>(shifted) + 127) & 0xffU) << 23U;
        results[index] = series * std::bit_cast<float>(power & inRange);
    }
    return results;
}

} // namespace

std::array<float, logitBlock> exponentials(const float* block, float highest, float scale) {
    return clonedExponentials(block, highest, scale);
}

} // namespace lamella
