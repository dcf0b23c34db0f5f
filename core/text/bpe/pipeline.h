#pragma once

#include "text/bpe/added_tokens.h"
#include "text/bpe/byte_level_bpe.h"
#include "text/bpe/normalizer.h"
#include "text/bpe/pre_tokenizer.h"

#include <map>

namespace lamella {

/// The stages that a `tokenizer.json` describes, in the order that text passes through them.
struct TokenizerPipeline {
    AddedTokenMatcher rawTokens;
    Normalizer normalizer;
    AddedTokenMatcher normalizedTokens;
    PreTokenizer preTokenizer;
    ByteLevelBpe model;

    std::map<TokenId, AddedToken> added;
    std::optional<TokenId> leadingToken;
};

TokenizerPipeline readTokenizerPipeline(const std::filesystem::path& file);

} // namespace lamella
