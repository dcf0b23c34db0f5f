#pragma once

#include "text/sampler.h"

#include <optional>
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

/// With no `id`, the probability is 0.
TokenScore scoreOf(std::span<const float> logits, std::optional<TokenId> id);

} // namespace lamella
