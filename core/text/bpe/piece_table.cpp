#include "text/bpe/piece_table.h"

#include <algorithm>
#include <utility>

namespace lamella {

PieceTable::PieceTable(const SpelledVocabulary& vocabulary, Spelling spelling, bool byteFallback)
    : slots_(tableSizeFor(vocabulary.ids.size()), noToken) {
    if (vocabulary.ids.empty()) {
        refuseDamagedTokenizer("its vocabulary is empty");
    }
    std::vector<std::uint32_t> entryOfId(std::ranges::max(vocabulary.ids) + 1, noToken);
    for (std::uint32_t entry = 0; entry < vocabulary.ids.size(); ++entry) {
        if (std::exchange(entryOfId[vocabulary.ids[entry]], entry) != noToken) {
            refuseDamagedTokenizer(fmt::format("two tokens have the id {}", vocabulary.ids[entry]));
        }
    }
    byteIds_.fill(noToken);
    std::string bytes;
    for (TokenId id = 0; id < entryOfId.size(); ++id) {
        const std::string_view name = entryOfId[id] == noToken ? "" : vocabulary.names[entryOfId[id]];
        if (const auto byte = byteFallback ? fallbackByte(name) : std::nullopt) {
            pieces_.add(std::string(1, static_cast<char>(*byte)));
            byteIds_[*byte] = id;
            continue;
        }
        bytes.clear();
        const bool reachable = !name.empty() && appendSpelledBytes(name, spelling, bytes);
        pieces_.add(reachable ? bytes : name);
        if (reachable) {
            slots_[slotOf(bytes)] = id;
        }
    }
    for (std::size_t byte = 0; byte < byteIds_.size(); ++byte) {
        if (const TokenId id = find(std::string(1, static_cast<char>(byte))); id != noToken) {
            byteIds_[byte] = id;
        }
    }
}

std::size_t PieceTable::slotOf(std::string_view bytes) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t slot = std::hash<std::string_view>()(bytes) & mask;
    while (slots_[slot] != noToken && pieces_[slots_[slot]] != bytes) {
        slot = (slot + 1) & mask;
    }
    return slot;
}

} // namespace lamella
