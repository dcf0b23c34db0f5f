#pragma once

#include "text/sampler.h"

#include <optional>
#include <span>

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

} // namespace lamella
