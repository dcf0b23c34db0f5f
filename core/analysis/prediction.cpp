#include "prediction.h"

#include "statistics.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lamella {

Prediction predictionOf(std::span<const float> logits, std::optional<TokenId> next, bool wroteNext) {
    // An inspection is how an overflow gets found, so logits that are not finite must not refuse it.
    const bool isFinite = statisticsOf(logits).notFinite == 0;
    const double total = isFinite ? logSumExp(logits) : std::numeric_limits<double>::quiet_NaN();
    const auto candidate = [&](TokenId id) {
        return Candidate{id, static_cast<float>(std::exp(logits[id] - total))};
    };
    const auto best = static_cast<TokenId>(std::ranges::max_element(logits) - logits.begin());
    if (!next || *next == best) {
        return {candidate(best)};
    }
    if (!wroteNext) {
        return {.token = candidate(best), .prompted = candidate(*next)};
    }
    return {candidate(*next), logits[best] > logits[*next] ? std::optional(candidate(best)) : std::nullopt};
}

} // namespace lamella
