#include "analysis/edit_effect.h"

#include "base/shared_length.h"
#include "text/logits.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace lamella {

Sequence forkHolding(Session& session, Sequence& kept, std::span<const TokenId> tokens,
                     const std::function<void()>& between, const Progress& progress) {
    constexpr std::size_t tokensAtOnce = 256;
    const auto held = [&] { return sharedLength(tokens, kept.tokens()); };
    while (held() < tokens.size()) {
        session.prefill(kept, tokens.first(std::min(held() + tokensAtOnce, tokens.size())),
                        {.stop = progress.stop});
        progress.report(kept.size(), tokens.size());
        between();
    }
    Sequence fork = kept;
    fork.rewind(static_cast<std::uint32_t>(tokens.size()));
    return fork;
}

PredictionShift shiftOf(std::span<const float> before, std::span<const float> after, std::size_t rows) {
    const Spread spreadBefore = spreadOf(before);
    const Spread spreadAfter = spreadOf(after);
    const auto rowOf = [&](TokenId id) {
        return PredictionShift::Row{id, static_cast<float>(std::exp(before[id] - spreadBefore.logTotal)),
                                    static_cast<float>(std::exp(after[id] - spreadAfter.logTotal))};
    };
    PredictionShift shift{.likeliestBefore = rowOf(bestIds(before, 1).front()),
                          .likeliestAfter = rowOf(bestIds(after, 1).front()),
                          .entropyBitsBefore = spreadBefore.entropy / std::numbers::ln2,
                          .entropyBitsAfter = spreadAfter.entropy / std::numbers::ln2};
    std::vector<float> larger(before.size());
    for (std::size_t id = 0; id < before.size(); ++id) {
        const double logBefore = before[id] - spreadBefore.logTotal;
        const double logAfter = after[id] - spreadAfter.logTotal;
        shift.divergence += std::exp(logBefore) * (logBefore - logAfter);
        larger[id] = static_cast<float>(std::max(logBefore, logAfter));
    }
    for (const TokenId id : bestIds(larger, rows)) {
        shift.rows.push_back(rowOf(id));
    }
    return shift;
}

ReplyPair writeReplyPair(Session& session, std::array<Sequence, 2> sequences, const Tokens& prompt,
                         const GenerationOptions& options, const std::function<void(const ReplyPair&)>& visit,
                         const Progress& progress) {
    const Progress quiet{.stop = progress.stop};
    std::array generations{Generation(session, sequences[0], prompt, options),
                           Generation(session, sequences[1], prompt, options)};
    ReplyPair pair;
    for (std::uint64_t turn = 1; !pair.isComplete(); ++turn) {
        for (std::size_t side = 0; side < generations.size(); ++side) {
            generations[side].next(quiet);
            pair.replies[side] = {generations[side].text(), generations[side].stopReason()};
        }
        progress.report(turn, options.maxTokens);
        visit(pair);
    }
    return pair;
}

} // namespace lamella
