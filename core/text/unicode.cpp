#include "text/unicode.h"

#include "base/error.h"

#include <utf8proc.h>

#include <array>

namespace lamella {

Character firstCharacter(std::string_view text) {
    if (text.empty()) {
        return {};
    }
    if (isAscii(text[0])) {
        return {static_cast<char32_t>(text[0]), 1};
    }
    utf8proc_int32_t code = 0;
    const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                         static_cast<utf8proc_ssize_t>(text.size()), &code);
    return length > 0 ? Character{static_cast<char32_t>(code), static_cast<std::size_t>(length)}
                      : Character{};
}

Character lastCharacter(std::string_view text) {
    for (std::size_t length = 1; length <= 4 && length <= text.size(); ++length) {
        const Character character = firstCharacter(text.substr(text.size() - length));
        if (character.length == length) {
            return character;
        }
    }
    return {};
}

std::string toUtf8(char32_t code) {
    std::array<utf8proc_uint8_t, 4> bytes{};
    const auto length = utf8proc_encode_char(static_cast<utf8proc_int32_t>(code), bytes.data());
    return {bytes.begin(), bytes.begin() + length};
}

std::optional<std::size_t> findInvalidUtf8(std::string_view text) {
    const std::size_t valid = leadingBytes(text, [](char32_t) { return true; });
    return valid < text.size() ? std::optional(valid) : std::nullopt;
}

void requireUtf8(std::string_view text, std::string_view subject) {
    if (const auto offset = findInvalidUtf8(text)) {
        throw Error(fmt::format("{} is not valid UTF-8: the byte at offset {} is 0x{:02X}.", subject, *offset,
                                static_cast<unsigned char>(text[*offset])),
                    "Save or convert it as UTF-8.");
    }
}

bool isSpace(char32_t code) {
    const auto category = utf8proc_category(static_cast<utf8proc_int32_t>(code));
    return (code >= '\t' && code <= '\r') || code == 0x85 ||
           (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP);
}

bool isWordCharacter(char32_t code) {
    const auto category = utf8proc_category(static_cast<utf8proc_int32_t>(code));
    const bool joiner = code == 0x200c || code == 0x200d;
    return (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NL) ||
           category == UTF8PROC_CATEGORY_PC || joiner;
}

} // namespace lamella
