#pragma once

#include "text/vocabulary.h"

#include <nlohmann/json_fwd.hpp>

// What a `tokenizer.json` would say, for the formats that leave it unsaid.
namespace lamella {

/// One way to split text before byte-level BPE.
struct ByteLevelFamily {
    struct Landmark {
        TokenId id;
        std::string_view token;
    };

    /// As in `tokenizer.ggml.pre`; the usual one first.
    std::vector<std::string_view> names;
    /// Empty for GPT-2's own.
    std::string_view words;
    bool splitsDigits = false;
    bool composes = false;
    bool ignoreMerges = false;
    bool addsBos = false;
    /// Tokens that tell its vocabulary from the others.
    std::vector<Landmark> landmarks;
};

/// Refuses a name that is unknown.
const ByteLevelFamily& byteLevelFamily(std::string_view name);
/// Refuses a vocabulary that is not recognised.
const ByteLevelFamily& recogniseByteLevelFamily(const std::vector<std::string_view>& tokens);
nlohmann::json describeByteLevel(const ByteLevelFamily& family);

/// Where SentencePiece's dummy space goes.
enum class DummySpace : std::uint8_t {
    Nowhere,
    /// At the start and after each special token, even before a space. Llama 2 was trained so.
    EveryStretch,
    /// At the start, unless a space is there.
    FirstOnly
};

nlohmann::json describeSentencePiece(DummySpace space);

void describeAddedToken(nlohmann::json& document, TokenId id, std::string_view content, bool special);
void describeLeadingToken(nlohmann::json& document, TokenId id);

} // namespace lamella
