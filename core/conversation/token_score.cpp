#include "conversation/token_score.h"

#include "text/logits.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace lamella {

double TokenScore::relativeEntropy() const {
    constexpr double fullBits = 8;
    return std::min(entropyBits / fullBits, 1.0);
}

TokenScore scoreOf(std::span<const float> logits, TokenId id) {
    constexpr std::size_t alternativeCount = 5;
    const Spread spread = spreadOf(logits);
    return {.probability = static_cast<float>(std::exp(logits[id] - spread.logTotal)),
            .entropyBits = static_cast<float>(spread.entropy / std::numbers::ln2),
            .alternatives = likeliest(logits, alternativeCount, spread.logTotal)};
}

double relativeSurprise(float probability) {
    return -std::log10(std::clamp<double>(probability, 1e-3, 1)) / 3;
}

} // namespace lamella
