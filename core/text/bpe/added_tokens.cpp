#include "text/bpe/added_tokens.h"

#include "text/unicode.h"

#include <algorithm>

namespace lamella {

bool AddedToken::isMarkup() const {
    const std::string_view name = std::string_view(content).substr(leadingBytes(content, isSpace));
    return special || (name.starts_with('<') && name.ends_with('>')) ||
           (name.starts_with('[') && name.ends_with(']'));
}

AddedTokenMatcher::AddedTokenMatcher(std::vector<AddedToken> tokens) : tokens_(std::move(tokens)) {
    std::erase_if(tokens_, [](const AddedToken& token) { return token.content.empty(); });
    std::ranges::stable_sort(tokens_, {}, &AddedToken::content);
    for (const AddedToken& token : tokens_) {
        firstBytes_.set(static_cast<unsigned char>(token.content.front()));
    }
}

const AddedToken* AddedTokenMatcher::longestAt(std::string_view text, std::size_t begin,
                                               const LiteralTest& isLiteral) const {
    const AddedToken* longest = nullptr;
    std::span<const AddedToken> candidates = tokens_;
    for (std::size_t depth = 0; !candidates.empty() && begin + depth < text.size(); ++depth) {
        const auto byteAtDepth = [&](const AddedToken& token) {
            return depth < token.content.size() ? static_cast<unsigned char>(token.content[depth]) : -1;
        };
        const int byte = static_cast<unsigned char>(text[begin + depth]);
        const auto first = std::ranges::lower_bound(candidates, byte, {}, byteAtDepth);
        candidates = {first, std::ranges::upper_bound(candidates, byte, {}, byteAtDepth)};
        if (candidates.empty() || first->content.size() != depth + 1) {
            continue;
        }
        // SentencePiece's normalizer puts a space before a token, which may be the last of a message.
        const std::size_t space = depth > 0 && text[begin] == ' ' ? 1 : 0;
        if (!first->isMarkup() || !isLiteral({begin + space, begin + depth + 1}, *first)) {
            longest = &*first;
        }
    }
    return longest;
}

void AddedTokenMatcher::split(std::string_view text, const LiteralTest& isLiteral,
                              const Visitor& visit) const {
    std::size_t done = 0;
    for (std::size_t at = 0; at < text.size();) {
        const AddedToken* token =
            firstBytes_[static_cast<unsigned char>(text[at])] ? longestAt(text, at, isLiteral) : nullptr;
        if (token == nullptr) {
            ++at;
            continue;
        }
        ByteRange range{at, at + token->content.size()};
        at = range.end;
        if (token->singleWord && (isWordCharacter(lastCharacter(text.substr(0, range.begin)).code) ||
                                  isWordCharacter(firstCharacter(text.substr(range.end)).code))) {
            continue;
        }
        if (token->stripLeft && range.begin > done) {
            range.begin -= trailingBytes(text.substr(done, range.begin - done), isSpace);
        }
        if (token->stripRight) {
            range.end += leadingBytes(text.substr(range.end), isSpace);
        }
        if (range.begin > done) {
            visit({done, range.begin}, nullptr);
        }
        visit(range, token);
        done = range.end;
    }
    if (done < text.size()) {
        visit({done, text.size()}, nullptr);
    }
}

} // namespace lamella
