#include "text/bpe/bpe_model.h"

#include "base/wording.h"
#include "text/unicode.h"

#include <algorithm>

namespace lamella {
namespace {

/// `tokenizers` leaves such a byte out or writes `<unk>`, so the model reads another text than the user gave.
[[noreturn]] void refuseCharacterAt(std::string_view word, std::size_t at) {
    while (isContinuationByte(word[at])) {
        --at;
    }
    throw Error(Core::tr("This model's vocabulary cannot spell the character U+{:04X}.",
                         static_cast<std::uint32_t>(firstCharacter(word.substr(at)).code)),
                Core::tr("Remove it from the text."));
}

} // namespace

BpeModel::BpeModel(const SpelledVocabulary& vocabulary, Options options)
    : options_(std::move(options)), pieces_(vocabulary, options_.spelling, options_.byteFallback),
      merges_(vocabulary, options_.spelling, pieces_, options_.reserved) {}

void BpeModel::encode(std::string_view word, std::size_t offset, Scratch& scratch, Encoding& encoding) const {
    if (const TokenId whole = options_.ignoreMerges ? pieces_.find(word) : noToken;
        whole != noToken && !std::ranges::binary_search(options_.reserved, whole)) {
        encoding.ids.push_back(whole);
        encoding.ends.push_back(offset + word.size());
        return;
    }
    char last = 0;
    for (std::size_t at = 0; at < word.size();) {
        std::string_view bytes = word.substr(at, 1);
        TokenId id = pieces_.findByte(word[at]);
        std::size_t end = at + 1;
        if (isSentencePiece() && !isAscii(word[at]) && !isContinuationByte(word[at])) {
            const std::string_view character = word.substr(at, firstCharacter(word.substr(at)).length);
            if (const TokenId known = pieces_.find(character == spaceMark ? " " : character);
                known != noToken) {
                id = known;
                bytes = pieces_[known];
                end = at + character.size();
            }
        }
        if (id == noToken) {
            refuseCharacterAt(word, at);
        }
        // SentencePiece's word is the whole text. Cutting it where no merge crosses keeps the queue short.
        if (!merges_.mayJoin(last, bytes.front())) {
            flush(offset, scratch, encoding);
        }
        last = bytes.back();
        const auto place = static_cast<std::uint32_t>(scratch.symbols.size());
        scratch.symbols.push_back({id, place - 1, place + 1, static_cast<std::uint32_t>(end)});
        at = end;
    }
    flush(offset, scratch, encoding);
}

void BpeModel::flush(std::size_t offset, Scratch& scratch, Encoding& encoding) const {
    auto& symbols = scratch.symbols;
    auto& queue = scratch.queue;
    const auto size = static_cast<std::uint32_t>(symbols.size());
    const auto mergeAt = [&](std::uint32_t at) -> const MergeTable::Merge& {
        static constexpr MergeTable::Merge noMerge;
        const Symbol& left = symbols[at];
        return left.id == noToken || left.next == size ? noMerge
                                                       : merges_.find(left.id, symbols[left.next].id);
    };
    queue.begin(size);
    const auto offer = [&](std::uint32_t at) {
        if (const MergeTable::Merge& merge = mergeAt(at); merge.result != noToken) {
            queue.push({merge.rank, at});
        }
    };
    for (std::uint32_t at = 0; at < size; ++at) {
        offer(at);
    }
    while (!queue.empty()) {
        const auto [rank, at] = queue.pop();
        const MergeTable::Merge& merge = mergeAt(at);
        if (merge.result == noToken || merge.rank != rank) {
            continue;
        }
        Symbol& left = symbols[at];
        Symbol& right = symbols[left.next];
        left = {merge.result, left.previous, right.next, right.end};
        right.id = noToken;
        if (left.next < size) {
            symbols[left.next].previous = at;
        }
        if (at > 0) {
            offer(left.previous);
        }
        offer(at);
    }
    for (std::uint32_t at = 0; at < size; at = symbols[at].next) {
        encoding.ids.push_back(symbols[at].id);
        encoding.ends.push_back(offset + symbols[at].end);
    }
    symbols.clear();
}

} // namespace lamella
