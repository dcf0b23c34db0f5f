#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lamella::jinja {

struct Lexeme {
    enum class Kind { Data, OutputBegin, TagBegin, Close, Name, Number, String, Symbol, End };

    Kind kind = Kind::End;
    /// A string's escapes are resolved.
    std::string text;
    int line = 0;
};

/// Treats whitespace as transformers sets Jinja to, with `trim_blocks` and `lstrip_blocks`. Ends with an End.
std::vector<Lexeme> lex(std::string_view source);

} // namespace lamella::jinja
