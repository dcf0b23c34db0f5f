#pragma once

#include "base/token.h"
#include "text/vocabulary.h"

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace lamella {

struct ByteRange {
    std::size_t begin = 0;
    std::size_t end = 0;
};

struct Encoding {
    Tokens ids;
    /// For each token, the offset in the text just past it.
    std::vector<std::size_t> ends;
};

/// Text to token ids and back. Immutable, so threads may share one. A default one has no tokens: every id is
/// padding to it, and it refuses to encode.
class Tokenizer {
public:
    /// Reads `tokenizer.json` in a model's folder, or else `tokenizer.model`.
    static Tokenizer load(const std::filesystem::path& folder);
    /// A GGUF file's tokenizer. `preTokenizerOverride`, unless empty, replaces the name in the file.
    static Tokenizer fromVocabulary(const Vocabulary& vocabulary,
                                    const std::filesystem::path& fileForMessages,
                                    const std::string& preTokenizerOverride = {});

    /// Special tokens in `text` are parsed, except inside the `literal` ranges. Adds no BOS.
    /// Throws an Error for invalid UTF-8, and for a character that the vocabulary cannot spell.
    Tokens encode(std::string_view text, std::span<const ByteRange> literal = {}) const;
    /// Inside `replies`, special tokens stay text but other markup, such as `</think>`, is parsed.
    Encoding encodeWithOffsets(std::string_view text, std::span<const ByteRange> literal = {},
                               std::span<const ByteRange> replies = {}) const;
    /// The BOS that the tokenizer asks for in front of raw text, if it asks for one.
    std::optional<TokenId> leadingToken() const;

    /// The token's bytes, which may be part of a character. Empty for a padding id past `size()`.
    std::string_view piece(TokenId id) const;
    /// The same for the first token of a text: without SentencePiece's dummy space.
    std::string_view firstPiece(TokenId id) const;
    /// Valid UTF-8 for showing one token: stray bytes become `<0xE4>`, and a padding id `<id 151779>`.
    std::string displayPiece(TokenId id) const;
    /// Valid UTF-8, special tokens included.
    std::string decode(std::span<const TokenId> ids) const;

    /// By its bytes, as `piece` gives them.
    std::optional<TokenId> find(std::string_view piece) const;
    bool isSpecial(TokenId id) const;
    std::uint32_t size() const;

private:
    struct Tables;
    std::shared_ptr<const Tables> tables_;
};

} // namespace lamella
