#pragma once

#include "base/error.h"
#include "base/token.h"
#include "text/bpe/spelling.h"

#include <nlohmann/json_fwd.hpp>

#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lamella {

/// Many short strings in one allocation.
class StringList {
public:
    void add(std::string_view text) {
        bytes_ += text;
        offsets_.push_back(static_cast<std::uint32_t>(bytes_.size()));
    }
    std::string_view operator[](std::size_t i) const {
        return {bytes_.data() + offsets_[i], offsets_[i + 1] - offsets_[i]};
    }
    std::size_t size() const { return offsets_.size() - 1; }

private:
    std::string bytes_;
    std::vector<std::uint32_t> offsets_{0};
};

/// A vocabulary and its merges, spelled as the file spells them.
struct SpelledVocabulary {
    StringList names;
    /// One for each name.
    Tokens ids;
    /// The left and the right of each merge, in order of rank.
    StringList merges;
    /// In place of `merges`, one for each name: any two tokens that spell a third join, the highest score
    /// first.
    std::vector<float> scores;
    /// Empty when the pre-tokenizer and the normalizer decide it.
    std::optional<Spelling> spelling;
};

inline constexpr TokenId largestTokenId = (1U << 22U) - 1;
/// The score of a token that text never becomes.
inline constexpr float neverMerged = -std::numeric_limits<float>::infinity();

/// Reads `tokenizer.json`. The two large tables go to `vocabulary` and are left empty in the result.
nlohmann::json readTokenizerFile(const std::filesystem::path& path, SpelledVocabulary& vocabulary);

/// The field, or null if there is none.
const nlohmann::json& optionalField(const nlohmann::json& object, const char* name);

TokenId readTokenId(const nlohmann::json& id);

/// Worded to follow the name of the file, which the loader adds.
class TokenizerFault : public Error {
public:
    using Error::Error;
};

/// For a part of a tokenizer that would change the ids and that is not implemented.
[[noreturn]] void refuseTokenizerPart(const std::string& part);
[[noreturn]] void refuseDamagedTokenizer(const std::string& fault);

} // namespace lamella
