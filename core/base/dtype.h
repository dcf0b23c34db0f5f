#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace lamella {

/// How numbers are stored. The shaders use the same numbering.
enum class DType : std::uint8_t { F32, F16, BF16, Q8_0 };

/// "f32", "f16", "bf16", "q8_0".
std::string_view nameOf(DType type);
/// Ignores case.
std::optional<DType> parseDType(std::string_view name);

/// The bytes that `count` consecutive values take, in whole blocks.
std::uint64_t bytesOf(DType type, std::uint64_t count);

/// Fills `values` from the start of `stored`.
void decode(DType type, std::span<const std::byte> stored, std::span<float> values);

} // namespace lamella
