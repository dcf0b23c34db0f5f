#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lamella {

struct Character {
    char32_t code = 0;
    /// 0 when the bytes are not a whole, valid character.
    std::size_t length = 0;
};

Character firstCharacter(std::string_view text);
Character lastCharacter(std::string_view text);
std::string toUtf8(char32_t code);

/// The offset of the first byte that is not part of a valid character.
std::optional<std::size_t> findInvalidUtf8(std::string_view text);
/// Throws an Error that begins with `subject`.
void requireUtf8(std::string_view text, std::string_view subject);

/// Unicode's White_Space.
bool isSpace(char32_t code);
/// What `\w` matches in a pattern.
bool isWordCharacter(char32_t code);

/// The length of the run of characters that pass `test`, at either end of the text.
template <typename Test>
std::size_t leadingBytes(std::string_view text, Test test) {
    std::size_t count = 0;
    for (auto next = firstCharacter(text); next.length > 0 && test(next.code);
         next = firstCharacter(text.substr(count))) {
        count += next.length;
    }
    return count;
}

template <typename Test>
std::size_t trailingBytes(std::string_view text, Test test) {
    std::size_t count = 0;
    for (auto next = lastCharacter(text); next.length > 0 && test(next.code);
         next = lastCharacter(text.substr(0, text.size() - count))) {
        count += next.length;
    }
    return count;
}

constexpr bool isContinuationByte(char byte) {
    return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80U;
}

constexpr bool isAscii(char byte) {
    return static_cast<unsigned char>(byte) < 0x80U;
}

} // namespace lamella
