#pragma once

#include "base/progress.h"
#include "session/model.h"
#include "session/trace.h"

#include <span>
#include <string_view>
#include <vector>

// What a vector of the stream's width says about tokens. Each function reads a whole vocabulary's weights
// once.
namespace lamella {

struct RankedToken {
    TokenId id = 0;
    float score = 0;
};
/// Best first.
using TokenRanking = std::vector<RankedToken>;

/// The model's guesses if it stopped at a residual: the final norm, with that residual's own rms, then the
/// unembedding and softmax. Scores are probabilities. Nothing is ranked where a logit is not finite.
struct LensReading {
    struct Standing {
        float probability = 0;
        /// From 1; 0 where nothing is ranked.
        std::uint32_t rank = 0;
    };
    TokenRanking best;
    /// One for each token that is followed.
    std::vector<Standing> followed;
};
LensReading lensReadingOf(std::span<const float> logits, std::span<const TokenId> followed,
                          std::size_t count);
/// On the host, for a few residuals. `visitLens` does the same on the model's device.
std::vector<LensReading> readLens(const Model& model, std::span<const std::span<const float>> residuals,
                                  TokenId target, std::size_t count, const Progress& progress = {});

/// For each neuron, the tokens that it pushes up most. Its part of the stream is its activation times its
/// column of W_down.
std::vector<TokenRanking> promotedTokens(const Model& model, const Trace& trace, std::uint32_t layer,
                                         std::span<const std::uint32_t> neurons, std::size_t count,
                                         const Progress& progress = {});

/// The other tokens whose embeddings have the largest cosine to `token`'s.
TokenRanking nearestTokens(const Model& model, TokenId token, std::size_t count,
                           const Progress& progress = {});

/// The `count` highest of `scores`, which may hold NaN: that ranks first, so that it is never hidden.
TokenRanking highestTokens(std::span<const float> scores, std::size_t count);
/// The same, at least one, with `included` in the last place if it is not among them.
TokenRanking highestTokensWith(std::span<const float> scores, std::size_t count, TokenId included);

/// The tokens that spell `text`, and then the `count` likeliest that contain it, ignoring ASCII case. Scores
/// are logits.
TokenRanking tokensContaining(const Model& model, std::span<const float> logits, std::string_view text,
                              std::size_t count);

/// `logits` without the rows that only pad the matrix, which are never drawn.
std::span<const float> withoutPadding(const Model& model, std::span<const float> logits);

} // namespace lamella
