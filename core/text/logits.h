#pragma once

#include "base/token.h"

#include <span>

// Passes over a whole vocabulary, which run between two decode steps.
namespace lamella {

/// Throws an Error if a logit is NaN or the highest is infinite. Minus infinity marks a masked token.
float highestLogit(std::span<const float> logits);

/// The sum of `exp((logit - highest) / temperature)`. Fills `weights` with the terms unless it is empty.
double sumWeights(std::span<const float> logits, float highest, float temperature, std::span<float> weights);

struct Spread {
    /// `log(sum(exp(logits)))`.
    double logTotal = 0;
    /// Of the softmax, in nats.
    double entropy = 0;
};
Spread spreadOf(std::span<const float> logits);

/// The ids of the `count` highest logits, best first. Ties go to the lowest id.
Tokens bestIds(std::span<const float> logits, std::size_t count);

} // namespace lamella
