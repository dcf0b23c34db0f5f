#pragma once

#include "text/bpe/merge_queue.h"
#include "text/bpe/merge_table.h"
#include "text/tokenizer.h"

namespace lamella {

/// Byte-pair encoding of single words. It starts from bytes, or for SentencePiece from characters.
class BpeModel {
    /// Symbols that were joined keep the first one's place.
    struct Symbol {
        TokenId id;
        std::uint32_t previous;
        std::uint32_t next;
        /// In the word.
        std::uint32_t end;
    };

public:
    struct Options {
        Spelling spelling = Spelling::Gpt2;
        bool byteFallback = false;
        bool ignoreMerges = false;
        /// Sorted. Markup that ordinary text must never be merged into.
        Tokens reserved;
    };

    /// Reused from word to word.
    struct Scratch {
        std::vector<Symbol> symbols;
        MergeQueue queue;
    };

    BpeModel(const SpelledVocabulary& vocabulary, Options options);

    /// Appends the word's tokens, with ends that count from `offset`.
    /// Throws an Error for a character that the vocabulary cannot spell.
    void encode(std::string_view word, std::size_t offset, Scratch& scratch, Encoding& encoding) const;

    const PieceTable& pieces() const { return pieces_; }
    bool isSentencePiece() const { return options_.spelling == Spelling::SentencePiece; }

private:
    /// Merges the scratch's symbols and moves them to `encoding`.
    void flush(std::size_t offset, Scratch& scratch, Encoding& encoding) const;

    Options options_;
    PieceTable pieces_;
    MergeTable merges_;
};

} // namespace lamella
