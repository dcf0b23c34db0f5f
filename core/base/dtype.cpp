#include "base/dtype.h"

#include "base/arithmetic.h"
#include "base/error.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <cstring>

namespace lamella {
namespace {

struct BlockLayout {
    std::string_view name;
    std::uint64_t values;
    std::uint64_t bytes;
};

constexpr std::array<BlockLayout, 4> blockLayouts{{{"f32", 1, 4}, {"f16", 1, 2}, {"bf16", 1, 2}, {"q8_0", 32, 34}}};

std::uint32_t readWord(const std::byte* at) {
    std::uint16_t word = 0;
    std::memcpy(&word, at, sizeof word);
    return word;
}

float halfToFloat(std::uint32_t half) {
    const std::uint32_t shifted = (half & 0x7fffU) << 13U;
    // Multiplying moves the exponent's bias from 15 to 127, and normalises subnormals on the way.
    const float magnitude = (half & 0x7c00U) == 0x7c00U ? std::bit_cast<float>(shifted | 0x7f800000U)
                                                        : std::bit_cast<float>(shifted) * 0x1p112F;
    return (half & 0x8000U) != 0 ? -magnitude : magnitude;
}

} // namespace

std::string_view nameOf(DType type) {
    return blockLayouts.at(static_cast<std::size_t>(type)).name;
}

std::optional<DType> parseDType(std::string_view name) {
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    for (std::size_t index = 0; index < blockLayouts.size(); ++index) {
        if (std::ranges::equal(name, blockLayouts.at(index).name, {}, lower, lower)) {
            return static_cast<DType>(index);
        }
    }
    return std::nullopt;
}

std::uint64_t bytesOf(DType type, std::uint64_t count) {
    const BlockLayout& layout = blockLayouts.at(static_cast<std::size_t>(type));
    return ceilDiv(count, layout.values) * layout.bytes;
}

void decode(DType type, std::span<const std::byte> stored, std::span<float> values) {
    if (stored.size() < bytesOf(type, values.size())) {
        throw std::out_of_range("decode: fewer bytes than values");
    }
    switch (type) {
    case DType::F32:
        std::memcpy(values.data(), stored.data(), values.size_bytes());
        return;
    case DType::F16:
        for (std::size_t index = 0; index < values.size(); ++index) {
            values[index] = halfToFloat(readWord(&stored[2 * index]));
        }
        return;
    case DType::BF16:
        for (std::size_t index = 0; index < values.size(); ++index) {
            values[index] = std::bit_cast<float>(readWord(&stored[2 * index]) << 16U);
        }
        return;
    case DType::Q8_0:
        throw Error("Lamella can plan memory for q8_0 but cannot run it.", "Use f32, f16 or bf16.");
    }
}

} // namespace lamella
