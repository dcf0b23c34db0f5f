#pragma once

#include "text/bpe/tokenizer_file.h"
#include "text/tokenizer.h"

#include <array>
#include <limits>

namespace lamella {

/// Byte-pair encoding of single words, over a vocabulary in GPT-2's spelling of bytes.
class ByteLevelBpe {
    static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

    /// Stored at the offset of its first byte, so `end` is also the next symbol.
    struct Symbol {
        TokenId id;
        std::uint32_t previous;
        std::uint32_t end;
    };

public:
    /// Reused from word to word.
    struct Scratch {
        std::vector<Symbol> symbols;
        std::vector<std::uint64_t> queue;
    };

    ByteLevelBpe(const SpelledVocabulary& vocabulary, bool ignoreMerges);

    /// Appends the word's tokens, with ends that count from `offset`. Every byte must have a token.
    void encode(std::string_view word, std::size_t offset, Scratch& scratch, Encoding& encoding) const;

    bool hasToken(char byte) const { return byteIds_[static_cast<unsigned char>(byte)] != none; }
    std::optional<TokenId> find(std::string_view bytes) const;
    std::string_view piece(TokenId id) const { return id < pieces_.size() ? pieces_[id] : ""; }
    std::uint32_t size() const { return static_cast<std::uint32_t>(pieces_.size()); }

private:
    struct Merge {
        TokenId left = none;
        TokenId right = none;
        std::uint32_t rank = none;
        TokenId result = none;
    };

    void indexPieces(const SpelledVocabulary& vocabulary);
    void indexMerges(const StringList& merges);
    /// The slot that holds the key, or the empty one where it would go.
    std::size_t pieceSlot(std::string_view bytes) const;
    std::size_t mergeSlot(TokenId left, TokenId right) const;

    StringList pieces_;
    // Open addressing: node-based maps would take most of the time to load.
    Tokens pieceTable_;
    std::vector<Merge> mergeTable_;
    std::array<TokenId, 256> byteIds_{};
    bool ignoreMerges_;
};

} // namespace lamella
