#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace lamella {

/// How a file writes the bytes of a token.
enum class Spelling : std::uint8_t {
    /// As they are, which is tiktoken's way.
    Plain,
    /// One printable letter for each byte.
    Gpt2,
    /// Whole characters, with `spaceMark` for a space and `<0xE4>` for a lone byte.
    SentencePiece
};

/// U+2581. Pieces and normalized text hold a plain space for it, so that offsets do not move.
inline constexpr std::string_view spaceMark = "\xE2\x96\x81";

/// Appends the bytes that `name` spells. False if no text could hold them.
bool appendSpelledBytes(std::string_view name, Spelling spelling, std::string& bytes);

std::string withPlainSpaces(std::string_view text);

/// The byte that a name such as `<0xE4>` stands for.
std::optional<unsigned char> fallbackByte(std::string_view name);

} // namespace lamella
