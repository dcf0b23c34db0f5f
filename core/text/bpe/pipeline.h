#pragma once

#include "text/bpe/added_tokens.h"
#include "text/bpe/bpe_model.h"
#include "text/bpe/normalizer.h"
#include "text/bpe/pre_tokenizer.h"

#include <functional>
#include <map>

namespace lamella {

/// The stages that a `tokenizer.json` describes, in the order that text passes through them.
struct TokenizerPipeline {
    AddedTokenMatcher rawTokens;
    Normalizer normalizer;
    AddedTokenMatcher normalizedTokens;
    PreTokenizer preTokenizer;
    BpeModel model;

    std::map<TokenId, AddedToken> added;
    std::optional<TokenId> leadingToken;
    /// Whether decoding drops a space at the start of a sequence.
    bool stripsLeadingSpace = false;
};

/// Every format is read into the terms of `tokenizer.json`: the document, with its two large tables apart.
using DescribeTokenizer = std::function<nlohmann::json(SpelledVocabulary&)>;

/// Errors name `file`.
TokenizerPipeline buildTokenizerPipeline(const std::filesystem::path& file,
                                         const DescribeTokenizer& describe);

} // namespace lamella
