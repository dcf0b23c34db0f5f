#include "text/bpe/merge_table.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lamella {
namespace {

using Merges = std::vector<MergeTable::Merge>;

Merges listedMerges(const StringList& halves, Spelling spelling, const PieceTable& pieces) {
    Merges merges;
    merges.reserve(halves.size() / 2);
    std::string bytes;
    for (std::size_t i = 0; i < halves.size(); i += 2) {
        bytes.clear();
        const bool leftSpelled = appendSpelledBytes(halves[i], spelling, bytes);
        const std::size_t middle = bytes.size();
        if (!leftSpelled || !appendSpelledBytes(halves[i + 1], spelling, bytes)) {
            continue;
        }
        const std::string_view whole = bytes;
        const MergeTable::Merge merge{pieces.find(whole.substr(0, middle)), pieces.find(whole.substr(middle)),
                                      static_cast<std::uint32_t>(i / 2), pieces.find(whole)};
        if (merge.left == noToken || merge.right == noToken || merge.result == noToken) {
            refuseDamagedTokenizer(
                fmt::format("merge {} needs a token that is not in the vocabulary", i / 2));
        }
        merges.push_back(merge);
    }
    return merges;
}

/// Equal scores share a rank, so that the leftmost pair goes first, as in SentencePiece.
Merges scoredMerges(const SpelledVocabulary& vocabulary, const PieceTable& pieces) {
    // Trying every cut of a token takes the square of its length.
    constexpr std::size_t longestToken = 1024;
    const std::vector<float>& scores = vocabulary.scores;
    if (std::ranges::any_of(scores, [](float score) { return std::isnan(score); })) {
        refuseDamagedTokenizer("a token's score is not a number");
    }
    std::vector<std::uint32_t> order(scores.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, [&](std::uint32_t a, std::uint32_t b) { return scores[a] > scores[b]; });
    Merges merges;
    std::uint32_t rank = 0;
    for (std::size_t i = 0; i < order.size() && scores[order[i]] != neverMerged; ++i) {
        rank += i > 0 && scores[order[i]] != scores[order[i - 1]] ? 1 : 0;
        const TokenId result = vocabulary.ids[order[i]];
        const std::string_view whole = pieces[result];
        if (whole.size() > longestToken) {
            refuseTokenizerPart(fmt::format("a token of more than {} bytes", longestToken));
        }
        const bool reachable = pieces.find(whole) == result;
        for (std::size_t cut = 1; reachable && cut < whole.size(); ++cut) {
            const TokenId left = pieces.find(whole.substr(0, cut));
            if (const TokenId right = left == noToken ? noToken : pieces.find(whole.substr(cut));
                right != noToken) {
                merges.push_back({left, right, rank, result});
            }
        }
    }
    return merges;
}

} // namespace

MergeTable::MergeTable(const SpelledVocabulary& vocabulary, Spelling spelling, const PieceTable& pieces,
                       const Tokens& reserved) {
    const Merges merges = vocabulary.scores.empty() ? listedMerges(vocabulary.merges, spelling, pieces)
                                                    : scoredMerges(vocabulary, pieces);
    slots_.resize(tableSizeFor(merges.size()));
    for (const Merge& merge : merges) {
        if (!std::ranges::binary_search(reserved, merge.result)) {
            slots_[slotOf(merge.left, merge.right)] = merge;
            seams_.set(seamOf(pieces[merge.left].back(), pieces[merge.right].front()));
        }
    }
}

} // namespace lamella
