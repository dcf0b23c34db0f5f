#pragma once

#include "text/bpe/tokenizer_file.h"

#include <array>
#include <bit>
#include <limits>

namespace lamella {

inline constexpr TokenId noToken = std::numeric_limits<TokenId>::max();

/// For the tables with open addressing. Node-based maps would take most of the time to load.
inline std::size_t tableSizeFor(std::size_t entries) {
    return std::bit_ceil(entries * 2 + 1);
}

/// Each token's bytes, and the way back.
class PieceTable {
public:
    PieceTable(const SpelledVocabulary& vocabulary, Spelling spelling, bool byteFallback);

    /// `noToken` if there is none. Never a token of byte fallback.
    TokenId find(std::string_view bytes) const { return slots_[slotOf(bytes)]; }
    /// The token for one byte alone, or `noToken`.
    TokenId findByte(char byte) const { return byteIds_[static_cast<unsigned char>(byte)]; }

    std::string_view operator[](TokenId id) const { return id < pieces_.size() ? pieces_[id] : ""; }
    std::uint32_t size() const { return static_cast<std::uint32_t>(pieces_.size()); }

private:
    /// The slot that holds the key, or the empty one where it would go.
    std::size_t slotOf(std::string_view bytes) const;

    StringList pieces_;
    Tokens slots_;
    std::array<TokenId, 256> byteIds_{};
};

} // namespace lamella
