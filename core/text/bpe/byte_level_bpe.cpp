#include "text/bpe/byte_level_bpe.h"

#include "text/unicode.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <utility>

namespace lamella {
namespace {

/// Printable Latin-1 stands for itself; the other 68 bytes are spelled from U+0100 on.
constexpr auto byteOfLetter = [] {
    std::array<int, 256 + 68> bytes{};
    bytes.fill(-1);
    std::size_t next = 256;
    for (int byte = 0; byte < 256; ++byte) {
        const bool printable = (byte > 0x20 && byte < 0x7f) || (byte > 0xa0 && byte != 0xad);
        bytes[printable ? static_cast<std::size_t>(byte) : next++] = byte;
    }
    return bytes;
}();

/// Appends the bytes that `name` spells. False if it has a letter that spells none.
bool appendSpelledBytes(std::string_view name, std::string& bytes) {
    while (!name.empty()) {
        const Character letter = firstCharacter(name);
        if (letter.length == 0 || letter.code >= byteOfLetter.size() || byteOfLetter[letter.code] < 0) {
            return false;
        }
        bytes += static_cast<char>(byteOfLetter[letter.code]);
        name.remove_prefix(letter.length);
    }
    return true;
}

std::size_t tableSizeFor(std::size_t entries) {
    return std::bit_ceil(entries * 2 + 1);
}

} // namespace

ByteLevelBpe::ByteLevelBpe(const SpelledVocabulary& vocabulary, bool ignoreMerges)
    : ignoreMerges_(ignoreMerges) {
    indexPieces(vocabulary);
    indexMerges(vocabulary.merges);
    for (std::size_t byte = 0; byte < byteIds_.size(); ++byte) {
        byteIds_[byte] = find(std::string(1, static_cast<char>(byte))).value_or(none);
    }
}

void ByteLevelBpe::indexPieces(const SpelledVocabulary& vocabulary) {
    if (vocabulary.ids.empty()) {
        refuseDamagedTokenizer("its vocabulary is empty");
    }
    std::vector<std::uint32_t> entryOfId(std::ranges::max(vocabulary.ids) + 1, none);
    for (std::uint32_t entry = 0; entry < vocabulary.ids.size(); ++entry) {
        if (std::exchange(entryOfId[vocabulary.ids[entry]], entry) != none) {
            refuseDamagedTokenizer(fmt::format("two tokens have the id {}", vocabulary.ids[entry]));
        }
    }
    pieceTable_.assign(tableSizeFor(vocabulary.ids.size()), none);
    std::string bytes;
    for (TokenId id = 0; id < entryOfId.size(); ++id) {
        const std::string_view name = entryOfId[id] == none ? "" : vocabulary.names[entryOfId[id]];
        bytes.clear();
        const bool reachable = !name.empty() && appendSpelledBytes(name, bytes);
        pieces_.add(reachable ? bytes : name);
        if (reachable) {
            pieceTable_[pieceSlot(bytes)] = id;
        }
    }
}

void ByteLevelBpe::indexMerges(const StringList& merges) {
    mergeTable_.resize(tableSizeFor(merges.size() / 2));
    std::string bytes;
    for (std::size_t i = 0; i < merges.size(); i += 2) {
        bytes.clear();
        const bool leftSpelled = appendSpelledBytes(merges[i], bytes);
        const std::size_t middle = bytes.size();
        if (!leftSpelled || !appendSpelledBytes(merges[i + 1], bytes)) {
            continue;
        }
        const auto left = find(std::string_view(bytes).substr(0, middle));
        const auto right = find(std::string_view(bytes).substr(middle));
        const auto result = find(bytes);
        if (!left || !right || !result) {
            refuseDamagedTokenizer(
                fmt::format("merge {} needs a token that is not in the vocabulary", i / 2));
        }
        mergeTable_[mergeSlot(*left, *right)] = {*left, *right, static_cast<std::uint32_t>(i / 2), *result};
    }
}

std::size_t ByteLevelBpe::pieceSlot(std::string_view bytes) const {
    const std::size_t mask = pieceTable_.size() - 1;
    std::size_t slot = std::hash<std::string_view>{}(bytes)&mask;
    while (pieceTable_[slot] != none && pieces_[pieceTable_[slot]] != bytes) {
        slot = (slot + 1) & mask;
    }
    return slot;
}

std::size_t ByteLevelBpe::mergeSlot(TokenId left, TokenId right) const {
    constexpr std::uint64_t goldenRatio = 0x9e3779b97f4a7c15;
    const std::size_t mask = mergeTable_.size() - 1;
    std::size_t slot = (((std::uint64_t{left} << 22U | right) * goldenRatio) >> 36U) & mask;
    while (mergeTable_[slot].rank != none &&
           (mergeTable_[slot].left != left || mergeTable_[slot].right != right)) {
        slot = (slot + 1) & mask;
    }
    return slot;
}

std::optional<TokenId> ByteLevelBpe::find(std::string_view bytes) const {
    const TokenId id = pieceTable_[pieceSlot(bytes)];
    return id == none ? std::nullopt : std::optional(id);
}

void ByteLevelBpe::encode(std::string_view word, std::size_t offset, Scratch& scratch,
                          Encoding& encoding) const {
    const auto size = static_cast<std::uint32_t>(word.size());
    if (const auto whole = ignoreMerges_ ? find(word) : std::nullopt) {
        encoding.ids.push_back(*whole);
        encoding.ends.push_back(offset + size);
        return;
    }
    auto& symbols = scratch.symbols;
    auto& queue = scratch.queue;
    const auto mergeAt = [&](std::uint32_t at) -> const Merge& {
        static constexpr Merge noMerge;
        const Symbol& left = symbols[at];
        return left.id == none || left.end == size ? noMerge
                                                   : mergeTable_[mergeSlot(left.id, symbols[left.end].id)];
    };
    // The lowest rank comes out first, and the leftmost among equals.
    const auto offer = [&](std::uint32_t at) {
        if (const std::uint64_t rank = mergeAt(at).rank; rank != none) {
            queue.push_back(rank << 32U | at);
            std::push_heap(queue.begin(), queue.end(), std::greater{});
        }
    };
    symbols.resize(size);
    for (std::uint32_t at = 0; at < size; ++at) {
        symbols[at] = {byteIds_[static_cast<unsigned char>(word[at])], at - 1, at + 1};
    }
    for (std::uint32_t at = 0; at < size; ++at) {
        offer(at);
    }
    while (!queue.empty()) {
        std::pop_heap(queue.begin(), queue.end(), std::greater{});
        const std::uint64_t entry = queue.back();
        queue.pop_back();
        const auto at = static_cast<std::uint32_t>(entry);
        const Merge& merge = mergeAt(at);
        if (merge.rank != entry >> 32U) {
            continue;
        }
        Symbol& left = symbols[at];
        Symbol& right = symbols[left.end];
        left = {merge.result, left.previous, right.end};
        right.id = none;
        if (left.end < size) {
            symbols[left.end].previous = at;
        }
        if (at > 0) {
            offer(left.previous);
        }
        offer(at);
    }
    for (std::uint32_t at = 0; at < size; at = symbols[at].end) {
        encoding.ids.push_back(symbols[at].id);
        encoding.ends.push_back(offset + symbols[at].end);
    }
}

} // namespace lamella
