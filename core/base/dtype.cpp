#include "base/dtype.h"

#include "base/arithmetic.h"
#include "base/unpacking.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <cstring>
#include <stdexcept>

namespace lamella {
namespace {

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

template <DType Type>
void decodeBlock(const std::byte* stored, float* __restrict values) {
    constexpr Format format = formatConstant<Type>;
    QuantisedBlock block;
    block.groupScales[0] = block.groupOffsets[0] = 1;
    unpacking::unpackAs<Type>(stored, block);
    const float scale = halfToFloat(block.scale);
    const float offset = format.hasOffset ? halfToFloat(block.offset) : 0;
    for (std::size_t group = 0; group < format.blockValues / format.groupValues; ++group) {
        const float groupScale = scale * block.groupScales[group];
        const float groupOffset = format.hasOffset ? offset * block.groupOffsets[group] : 0;
        for (std::size_t member = 0; member < format.groupValues; ++member) {
            const std::size_t place = group * format.groupValues + member;
            const int level = format.zeroCode ? block.codes[place] - static_cast<int>(*format.zeroCode)
                                              : levelTable[block.codes[place]];
            values[place] = groupScale * level + groupOffset;
        }
    }
}

template <DType Type>
void decodeQuantised(const std::byte* stored, std::span<float> values) {
    constexpr Format format = formatConstant<Type>;
    for (; values.size() >= format.blockValues; values = values.subspan(format.blockValues)) {
        decodeBlock<Type>(stored, values.data());
        stored += format.blockBytes;
    }
    if (!values.empty()) {
        std::array<float, format.blockValues> last;
        decodeBlock<Type>(stored, last.data());
        std::copy_n(last.begin(), values.size(), values.begin());
    }
}

} // namespace

const Format& formatOf(DType type) {
    return formatTable.at(static_cast<std::size_t>(type));
}

std::string_view nameOf(DType type) {
    return formatOf(type).name;
}

std::optional<DType> parseDType(std::string_view name) {
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    for (std::size_t index = 0; index < formatTable.size(); ++index) {
        if (std::ranges::equal(name, formatTable.at(index).name, {}, lower, lower)) {
            return static_cast<DType>(index);
        }
    }
    return std::nullopt;
}

std::uint64_t bytesOf(DType type, std::uint64_t count) {
    const Format& format = formatOf(type);
    return ceilDiv(count, format.blockValues) * format.blockBytes;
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
    default:
        withQuantisedType(type, [&]<DType Type>() { decodeQuantised<Type>(stored.data(), values); });
    }
}

} // namespace lamella
