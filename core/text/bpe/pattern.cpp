#include "text/bpe/pattern.h"

#include "base/wording.h"
#include "text/bpe/tokenizer_file.h"
#include "text/unicode.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <array>

namespace lamella {
namespace {

std::string pcreMessage(int code) {
    std::array<PCRE2_UCHAR, 256> message{};
    pcre2_get_error_message(code, message.data(), message.size());
    return reinterpret_cast<const char*>(message.data());
}

/// PCRE2's `\s` also takes U+180E, and it would read a class intersection as two ampersands.
std::string fromOniguruma(std::string_view source) {
    std::string result;
    for (std::size_t i = 0; i < source.size(); ++i) {
        const std::string_view pair = source.substr(i, 2);
        if (pair == "&&") {
            refuseTokenizerPart("a pattern with the class intersection &&");
        }
        if (source[i] == '\\') {
            result += pair == "\\s" ? "\\p{White_Space}" : pair == "\\S" ? "\\P{White_Space}" : pair;
            ++i;
        } else {
            result += source[i];
        }
    }
    return result;
}

} // namespace

Pattern::Pattern(std::string_view source, Syntax syntax) {
    const bool literal = syntax == Syntax::Literal;
    const std::string pattern = literal ? std::string(source) : fromOniguruma(source);
    int error = 0;
    PCRE2_SIZE offset = 0;
    code_.reset(pcre2_compile(reinterpret_cast<PCRE2_SPTR>(pattern.data()), pattern.size(),
                              PCRE2_UTF | (literal ? PCRE2_LITERAL
                                                   : PCRE2_UCP | PCRE2_MULTILINE | PCRE2_NEVER_BACKSLASH_C),
                              &error, &offset, nullptr),
                pcre2_code_free);
    if (!code_) {
        refuseTokenizerPart(fmt::format("the pattern {} ({})", source, pcreMessage(error)));
    }
    pcre2_jit_compile(code_.get(), PCRE2_JIT_COMPLETE);
}

std::vector<ByteRange> Pattern::findAll(std::string_view text) const {
    std::vector<ByteRange> matches;
    const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> data(
        pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
    const PCRE2_SIZE* found = pcre2_get_ovector_pointer(data.get());
    for (std::size_t from = 0; from < text.size();) {
        const int status = pcre2_match(code_.get(), reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(),
                                       from, PCRE2_NO_UTF_CHECK, data.get(), nullptr);
        if (status == PCRE2_ERROR_NOMATCH) {
            break;
        }
        if (status < 0) {
            throw Error(Core::tr("The tokenizer's pattern cannot split this text ({}).", pcreMessage(status)),
                        Core::tr("Shorten its longest run of similar characters."));
        }
        // Oniguruma passes over an empty match that touches the one before it.
        if (matches.empty() || found[1] > matches.back().end) {
            matches.push_back({found[0], found[1]});
        }
        from = found[1] > from ? found[1] : from + firstCharacter(text.substr(from)).length;
    }
    return matches;
}

} // namespace lamella
