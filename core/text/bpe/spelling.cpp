#include "text/bpe/spelling.h"

#include "text/unicode.h"

#include <array>
#include <charconv>

namespace lamella {
namespace {

/// Printable Latin-1 stands for itself; the other 68 bytes are spelled from U+0100 on.
constexpr auto byteOfLetter = [] {
    std::array<int, 256 + 68> bytes{};
    bytes.fill(-1);
    std::size_t next = 256;
    for (int byte = 0; byte < 256; ++byte) {
        const bool printable = (byte > 0x20 && byte < 0x7f) || (byte > 0xa0 && byte != 0xad);
        bytes[printable ? static_cast<std::size_t>(byte) : next++] = byte;
    }
    return bytes;
}();

bool appendGpt2Bytes(std::string_view name, std::string& bytes) {
    while (!name.empty()) {
        const Character letter = firstCharacter(name);
        if (letter.length == 0 || letter.code >= byteOfLetter.size() || byteOfLetter[letter.code] < 0) {
            return false;
        }
        bytes += static_cast<char>(byteOfLetter[letter.code]);
        name.remove_prefix(letter.length);
    }
    return true;
}

} // namespace

bool appendSpelledBytes(std::string_view name, Spelling spelling, std::string& bytes) {
    if (spelling == Spelling::Gpt2) {
        return appendGpt2Bytes(name, bytes);
    }
    if (spelling == Spelling::Plain) {
        bytes += name;
        return true;
    }
    bytes += withPlainSpaces(name);
    return name.find(' ') == std::string_view::npos;
}

std::string withPlainSpaces(std::string_view text) {
    std::string plain;
    for (std::size_t at = text.find(spaceMark); at != std::string_view::npos; at = text.find(spaceMark)) {
        plain.append(text.substr(0, at)).push_back(' ');
        text.remove_prefix(at + spaceMark.size());
    }
    plain += text;
    return plain;
}

std::optional<unsigned char> fallbackByte(std::string_view name) {
    unsigned char byte = 0;
    if (name.size() == 6 && name.starts_with("<0x") && name.ends_with('>') &&
        std::from_chars(&name[3], &name[5], byte, 16).ptr == &name[5]) {
        return byte;
    }
    return std::nullopt;
}

} // namespace lamella
