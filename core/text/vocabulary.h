#pragma once

#include "base/token.h"

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace lamella {

/// GGUF and SentencePiece number these alike.
enum class TokenType : std::int32_t { normal = 1, unknown, control, userDefined, unused, byte };

/// What GGUF's `tokenizer.ggml.*` keys hold. The views need only last until the Tokenizer is made.
struct Vocabulary {
    /// `gpt2` or `llama`.
    std::string_view model;
    /// Empty when the file names none.
    std::string_view pre;
    std::vector<std::string_view> tokens;
    /// `scores` and `types` are empty, or have one entry for each token.
    std::vector<float> scores;
    std::vector<TokenType> types;
    std::vector<std::string_view> merges;
    std::optional<TokenId> bos;
    std::optional<TokenId> eos;
    std::optional<TokenId> unknown;
    std::optional<bool> addBos;
    std::optional<bool> addEos;
    std::optional<bool> addSpacePrefix;
};

} // namespace lamella
