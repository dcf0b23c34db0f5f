#include "text/text_stream.h"

#include "text/unicode.h"

#include <utility>

namespace lamella {
namespace {

constexpr std::string_view replacementCharacter = "\xEF\xBF\xBD";

/// Whether more bytes could make `bytes` one character.
bool startsCharacter(std::string_view bytes) {
    // Some lead bytes allow only low second bytes, and some only high ones.
    return firstCharacter(std::string(bytes) + "\x80\x80\x80").length > bytes.size() ||
           firstCharacter(std::string(bytes) + "\xBF\xBF\xBF").length > bytes.size();
}

} // namespace

std::string TextStream::push(std::string_view bytes) {
    const std::string joined = std::exchange(pending_, {}).append(bytes);
    std::string_view rest = joined;
    std::string text;
    while (const auto invalid = findInvalidUtf8(rest)) {
        text += rest.substr(0, *invalid);
        rest.remove_prefix(*invalid);
        if (rest.size() < 4 && startsCharacter(rest)) {
            pending_ = rest;
            return text;
        }
        // One replacement for a character that was cut short, as Unicode recommends.
        std::size_t length = 1;
        while (length < rest.size() && startsCharacter(rest.substr(0, length + 1))) {
            ++length;
        }
        text += replacementCharacter;
        rest.remove_prefix(length);
    }
    return text.append(rest);
}

std::string TextStream::finish() {
    return std::string(std::exchange(pending_, {}).empty() ? "" : replacementCharacter);
}

} // namespace lamella
