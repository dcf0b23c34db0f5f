#include "prediction.h"

#include "statistics.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lamella {

std::vector<Candidate> chancesOf(std::span<const float> logits, std::span<const TokenId> ids) {
    // An inspection is how an overflow gets found, so logits that are not finite must not refuse it.
    const double total = areFinite(logits) ? logSumExp(logits) : std::numeric_limits<double>::quiet_NaN();
    std::vector<Candidate> chances;
    for (const TokenId id : ids) {
        chances.push_back({id, static_cast<float>(std::exp(logits[id] - total))});
    }
    return chances;
}

Prediction predictionOf(std::span<const float> logits, std::optional<TokenId> next, bool wroteNext) {
    const auto candidate = [&](TokenId id) { return chancesOf(logits, {&id, 1}).front(); };
    const auto best = static_cast<TokenId>(std::ranges::max_element(logits) - logits.begin());
    if (!next || *next == best) {
        return {candidate(best)};
    }
    if (!wroteNext) {
        return {.token = candidate(best), .prompted = candidate(*next)};
    }
    return {candidate(*next), logits[best] > logits[*next] ? std::optional(candidate(best)) : std::nullopt};
}

double DrawOdds::probabilityOf(float logit) const {
    return std::exp(logit - logTotal);
}

std::optional<DrawOdds> drawOddsOf(std::span<const float> logits, std::span<const TokenId> history,
                                   const Sampling& sampling) {
    if (statisticsOf(logits).notFinite > 0) {
        return std::nullopt;
    }
    DrawOdds odds{.chances = Sampler(sampling).odds(logits, history), .logTotal = logSumExp(logits)};
    odds.kept = std::ranges::count_if(odds.chances, [](float chance) { return chance > 0; });
    return odds;
}

std::vector<float> sharesOfDraws(std::span<const float> logits, std::span<const TokenId> history,
                                 const Sampling& sampling, std::uint32_t count, const Progress& progress) {
    Sampler sampler(sampling);
    std::vector<float> shares(logits.size());
    for (std::uint32_t draw = 0; draw < count; ++draw) {
        progress.throwIfCancelled();
        shares[sampler.choose(logits, history)] += 1.0F / static_cast<float>(count);
    }
    return shares;
}

} // namespace lamella
