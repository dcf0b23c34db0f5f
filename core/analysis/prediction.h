#pragma once

#include "base/progress.h"
#include "text/sampler.h"

#include <optional>
#include <span>
#include <vector>

namespace lamella {

/// What a position predicted, at temperature 1.
struct Prediction {
    /// The token to explain: the one that the model wrote, or else its likeliest.
    Candidate token;
    /// When sampling chose `token` over a likelier one.
    std::optional<Candidate> likelier;
    /// When a prompt went on with another token.
    std::optional<Candidate> prompted;
};

/// `next` is the token that followed, if one did; `wroteNext` is whether the model chose it.
Prediction predictionOf(std::span<const float> logits, std::optional<TokenId> next, bool wroteNext);

/// At temperature 1. They are NaN where a logit is not finite.
std::vector<Candidate> chancesOf(std::span<const float> logits, std::span<const TokenId> ids);

/// What some sampling settings make of a position's logits.
struct DrawOdds {
    /// Each token's chance of being drawn.
    std::vector<float> chances;
    /// How many of those are above 0.
    std::size_t kept = 0;
    double logTotal = 0;

    /// The model's own, at temperature 1 with no filter.
    double probabilityOf(float logit) const;
};

/// Empty where a logit is not finite.
std::optional<DrawOdds> drawOddsOf(std::span<const float> logits, std::span<const TokenId> history,
                                   const Sampling& sampling);

/// Each token's share of `count` real draws.
std::vector<float> sharesOfDraws(std::span<const float> logits, std::span<const TokenId> history,
                                 const Sampling& sampling, std::uint32_t count,
                                 const Progress& progress = {});

} // namespace lamella
