#pragma once

#include "base/token.h"

#include <span>

namespace lamella {

/// How the host will draw the token that follows a decode step. The settings are those of `Sampling`.
struct Draw {
    /// Only ids below this can be drawn.
    std::uint32_t candidates = 0;
    float penalty = 1;
    float temperature = 0;
    std::uint32_t topK = 0;
    float topP = 1;
    float minP = 0;
    /// The random number, from 0 to 1.
    float point = 0;
};

/// Lets a GPU guess the host's draw and start the next decode step with it, before the host has read this
/// one's logits. A wrong guess costs that step and changes no result.
struct Lookahead {
    /// After this step, then after the next. The next step is started only when both are given.
    std::span<const Draw> draws;
    /// The sequence up to this step's own token.
    std::span<const TokenId> history;
};

} // namespace lamella
