#pragma once

#include "text/tokenizer.h"

#include <bitset>
#include <functional>
#include <vector>

namespace lamella {

struct AddedToken {
    std::string content;
    TokenId id = 0;
    bool special = false;
    bool singleWord = false;
    bool stripLeft = false;
    bool stripRight = false;
    /// Whether it is looked for after the normalizer has run.
    bool normalized = false;

    /// Whether it gives a conversation structure. Some such tokens, like `</think>`, are not flagged special.
    bool isMarkup() const;
};

/// Finds the tokens that are cut out of text whole, before it is split into words.
class AddedTokenMatcher {
public:
    /// `token` is null for the ordinary text between two of them.
    using Visitor = std::function<void(ByteRange range, const AddedToken* token)>;

    /// Whether a token that is markup must stay ordinary text in that range.
    using LiteralTest = std::function<bool(ByteRange range, const AddedToken& token)>;

    AddedTokenMatcher() = default;
    explicit AddedTokenMatcher(std::vector<AddedToken> tokens);

    /// Visits the whole text in order. Markup stays ordinary text wherever `isLiteral`.
    void split(std::string_view text, const LiteralTest& isLiteral, const Visitor& visit) const;

private:
    const AddedToken* longestAt(std::string_view text, std::size_t begin, const LiteralTest& isLiteral) const;

    /// Sorted by content.
    std::vector<AddedToken> tokens_;
    std::bitset<256> firstBytes_;
};

} // namespace lamella
