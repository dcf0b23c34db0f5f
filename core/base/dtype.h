#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace lamella {

/// How numbers are stored. The quantised kinds are GGUF's.
enum class DType : std::uint8_t {
    F32,
    F16,
    BF16,
    Q8_0,
    Q4_0,
    Q4_1,
    Q5_0,
    Q5_1,
    Q2_K,
    Q3_K,
    Q4_K,
    Q5_K,
    Q6_K,
    IQ4_NL,
    IQ4_XS
};
inline constexpr std::size_t dtypeCount = static_cast<std::size_t>(DType::IQ4_XS) + 1;

inline constexpr std::array cacheTypes{DType::F32, DType::F16, DType::BF16, DType::Q8_0};

/// A quantised value is `scale * level + offset`. The level follows from its code. The other two belong to
/// its block, and in a block of 256 each is multiplied by a small integer that belongs to its group.
struct Format {
    std::string_view name;
    std::uint32_t blockValues = 1;
    std::uint32_t blockBytes = 0;
    /// 0 for floating point.
    std::uint32_t codeBits = 0;
    /// The code of level 0; none where the levels come from a table.
    std::optional<std::uint32_t> zeroCode;
    bool hasOffset = false;
    std::uint32_t groupValues = 32;
    /// The width that holds one of a group's integers; 0 where the block is one group.
    std::uint32_t groupBits = 0;
};

const Format& formatOf(DType type);

inline bool isQuantised(DType type) {
    return formatOf(type).codeBits != 0;
}

/// In lower case: "bf16", "q4_k".
std::string_view nameOf(DType type);
/// Ignores case.
std::optional<DType> parseDType(std::string_view name);

/// The bytes that `count` consecutive values take, in whole blocks.
std::uint64_t bytesOf(DType type, std::uint64_t count);

/// Fills `values` from the start of `stored`.
void decode(DType type, std::span<const std::byte> stored, std::span<float> values);

} // namespace lamella
