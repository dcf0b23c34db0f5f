#include "text/jinja/lexer.h"

#include "text/jinja/fault.h"
#include "text/jinja/text.h"
#include "text/unicode.h"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <tuple>

namespace lamella::jinja {
namespace {

bool isDigit(char32_t code) {
    return code >= '0' && code <= '9';
}

/// Every line ending as LF, and none at the very end.
std::string withPlainNewlines(std::string_view source) {
    std::string plain;
    for (std::size_t i = 0; i < source.size(); ++i) {
        if (!source.substr(i).starts_with("\r\n")) {
            plain += source[i] == '\r' ? '\n' : source[i];
        }
    }
    if (plain.ends_with('\n')) {
        plain.pop_back();
    }
    return plain;
}

class Lexer {
    using Kind = Lexeme::Kind;

public:
    explicit Lexer(std::string_view source) : rest_(source) {}

    std::vector<Lexeme> run() && {
        for (readData(); !rest_.empty(); readData()) {
            const char opener = take(2)[1];
            std::ignore = accept("-") || accept("+");
            opener == '#' ? skipComment() : readTag(opener == '%');
        }
        add(Kind::End, "the end");
        return std::move(lexemes_);
    }

private:
    std::string_view take(std::size_t count) {
        const std::string_view taken = rest_.substr(0, count);
        rest_.remove_prefix(taken.size());
        line_ += static_cast<int>(std::ranges::count(taken, '\n'));
        atLineStart_ = taken.empty() ? atLineStart_ : taken.ends_with('\n');
        return taken;
    }

    bool accept(std::string_view text) { return rest_.starts_with(text) && !take(text.size()).empty(); }
    char peek(std::size_t offset) const { return offset < rest_.size() ? rest_[offset] : '\0'; }
    void skipSpace() { take(leadingBytes(rest_, isPythonSpace)); }
    void add(Kind kind, std::string_view text) { lexemes_.push_back({kind, std::string(text), line_}); }

    void readData() {
        std::size_t length = 0;
        while (length < rest_.size() &&
               !(rest_[length] == '{' &&
                 std::string_view("{%#").find(peek(length + 1)) != std::string_view::npos)) {
            ++length;
        }
        const bool beganLine = atLineStart_;
        std::string_view data = take(length);
        const std::size_t solid = data.size() - trailingBytes(data, isPythonSpace);
        const std::size_t lastLine = data.rfind('\n') + 1;
        if (peek(2) == '-') {
            data = data.substr(0, solid);
        } else if (!rest_.empty() && peek(1) != '{' && peek(2) != '+' && solid <= lastLine &&
                   (lastLine > 0 || beganLine)) {
            data = data.substr(0, lastLine);
        }
        if (!data.empty()) {
            add(Kind::Data, data);
        }
    }

    bool acceptClose(const std::string& closer) {
        const bool block = closer != "}}";
        if (accept('-' + closer)) {
            skipSpace();
            return true;
        }
        if (accept(closer)) {
            std::ignore = block && accept("\n");
            return true;
        }
        return block && accept('+' + closer);
    }

    void skipComment() {
        const int line = line_;
        while (!acceptClose("#}")) {
            if (take(1).empty()) {
                failAt(line, "a comment is not closed");
            }
        }
    }

    void readTag(bool block) {
        const int line = line_;
        const std::string closer = block ? "%}" : "}}";
        add(block ? Kind::TagBegin : Kind::OutputBegin, block ? "{%" : "{{");
        openBraces_ = 0;
        for (skipSpace(); openBraces_ > 0 || !acceptClose(closer); skipSpace()) {
            if (rest_.empty()) {
                failAt(line, "{} is missing", closer);
            }
            readLexeme();
        }
        add(Kind::Close, closer);
    }

    void readLexeme() {
        if (peek(0) == '"' || peek(0) == '\'') {
            readString();
        } else if (isDigit(peek(0))) {
            readNumber();
        } else if (const std::size_t length = leadingBytes(rest_, isWordCharacter)) {
            add(Kind::Name, take(length));
        } else {
            const bool pair =
                std::ranges::any_of(std::initializer_list<const char*>{"==", "!=", "<=", ">=", "//", "**"},
                                    [&](const char* symbol) { return rest_.starts_with(symbol); });
            openBraces_ += peek(0) == '{' ? 1 : peek(0) == '}' ? -1 : 0;
            add(Kind::Symbol, take(pair ? 2 : firstCharacter(rest_).length));
        }
    }

    void readNumber() {
        // In `list.0.1` the numbers are subscripts.
        const bool subscript = lexemes_.back().kind == Kind::Symbol && lexemes_.back().text == ".";
        std::size_t length = leadingBytes(rest_, isDigit);
        for (const std::string_view joint : {".", "e", "e-", "e+"}) {
            if (!subscript && rest_.substr(length).starts_with(joint) &&
                isDigit(peek(length + joint.size()))) {
                length += joint.size();
                length += leadingBytes(rest_.substr(length), isDigit);
            }
        }
        add(Kind::Number, take(length));
    }

    void readString() {
        const int line = line_;
        const std::string_view quote = take(1);
        std::string text;
        while (!accept(quote)) {
            if (rest_.empty()) {
                failAt(line, "a string is not closed");
            }
            text += accept("\\") ? readEscape() : std::string(take(1));
        }
        add(Kind::String, text);
    }

    std::string readEscape() {
        constexpr std::string_view letters = "\\'\"nrtabfv";
        if (const std::size_t index = letters.find(peek(0)); index != letters.npos) {
            take(1);
            return {"\\'\"\n\r\t\a\b\f\v"[index]};
        }
        if (const std::size_t index = std::string_view("xuU").find(peek(0)); index != letters.npos) {
            take(1);
            return readCodePoint(std::size_t{2} << index, 16);
        }
        if (const std::size_t digits =
                leadingBytes(rest_.substr(0, 3), [](char32_t c) { return c >= '0' && c < '8'; })) {
            return readCodePoint(digits, 8);
        }
        if (peek(0) == 'N') {
            failAt(line_, "the escape \\N is not supported");
        }
        return accept("\n") ? "" : "\\";
    }

    std::string readCodePoint(std::size_t length, int base) {
        const std::string_view digits = take(length);
        std::uint32_t code = 0;
        const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), code, base).ptr;
        if (static_cast<std::size_t>(end - digits.data()) != length || code > 0x10ffff ||
            (code >= 0xd800 && code < 0xe000)) {
            failAt(line_, "an escape in a string is not a character");
        }
        return toUtf8(code);
    }

    std::string_view rest_;
    std::vector<Lexeme> lexemes_;
    int line_ = 1;
    int openBraces_ = 0;
    bool atLineStart_ = true;
};

} // namespace

std::vector<Lexeme> lex(std::string_view source) {
    if (source.size() > mostSourceBytes) {
        fail("it is longer than {} MiB", mostSourceBytes >> 20U);
    }
    if (findInvalidUtf8(source)) {
        fail("it is not saved as UTF-8");
    }
    return Lexer(withPlainNewlines(source)).run();
}

} // namespace lamella::jinja
