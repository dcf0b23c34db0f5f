#pragma once

#include "text/sampler.h"

#include <span>
#include <vector>

namespace lamella {

/// How the model predicted one token from those before it, at temperature 1 and with no filters.
struct TokenScore {
    float probability = 0;
    /// Of the whole distribution.
    float entropyBits = 0;
    /// The likeliest, best first.
    std::vector<Candidate> alternatives;

    /// From 0 for a choice of one to 1 for a choice among 256 or more, for tints.
    double relativeEntropy() const;
};

TokenScore scoreOf(std::span<const float> logits, TokenId id);

/// From 0 for a certain token to 1 for one chance in a thousand or less, on a log scale, for tints.
double relativeSurprise(float probability);

} // namespace lamella
