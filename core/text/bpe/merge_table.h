#pragma once

#include "text/bpe/piece_table.h"

#include <bitset>

namespace lamella {

/// Which pairs of tokens join, and in what order.
class MergeTable {
public:
    struct Merge {
        TokenId left = noToken;
        TokenId right = noToken;
        /// The lowest goes first.
        std::uint32_t rank = 0;
        /// `noToken` if the pair does not join.
        TokenId result = noToken;
    };

    /// No merge results in one of `reserved`, which is sorted.
    MergeTable(const SpelledVocabulary& vocabulary, Spelling spelling, const PieceTable& pieces,
               const Tokens& reserved);

    const Merge& find(TokenId left, TokenId right) const { return slots_[slotOf(left, right)]; }
    /// False if no merge joins a token that ends with `last` to one that begins with `first`.
    bool mayJoin(char last, char first) const { return seams_[seamOf(last, first)]; }

private:
    static std::size_t seamOf(char last, char first) {
        return std::size_t{static_cast<unsigned char>(last)} << 8U | static_cast<unsigned char>(first);
    }

    /// The slot that holds the key, or the empty one where it would go.
    std::size_t slotOf(TokenId left, TokenId right) const {
        constexpr std::uint64_t goldenRatio = 0x9e3779b97f4a7c15;
        const std::size_t mask = slots_.size() - 1;
        std::size_t slot = (((std::uint64_t{left} << 22U | right) * goldenRatio) >> 36U) & mask;
        while (slots_[slot].result != noToken && (slots_[slot].left != left || slots_[slot].right != right)) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    std::vector<Merge> slots_;
    std::bitset<1U << 16U> seams_;
};

} // namespace lamella
