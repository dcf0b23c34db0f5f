#pragma once

#include "base/token.h"

#include <cstdint>
#include <random>
#include <span>
#include <vector>

namespace lamella {

/// Applied in this order. The defaults switch each step off.
struct Sampling {
    float repetitionPenalty = 1;
    /// 0 is greedy.
    float temperature = 1;
    std::uint32_t topK = 0;
    float topP = 1;
    float minP = 0;
    std::uint64_t seed = 0;
};

struct Candidate {
    TokenId id = 0;
    float probability = 0;
};

/// `log(sum(exp(logits)))`: subtract it from a logit for the log-probability.
/// Like everything here, it throws an Error if a logit is NaN or plus infinity.
double logSumExp(std::span<const float> logits);

/// The model's own likeliest tokens (temperature 1, no filters), best first.
std::vector<Candidate> likeliest(std::span<const float> logits, std::size_t count);
/// The same, for a caller that already has `logSumExp(logits)`.
std::vector<Candidate> likeliest(std::span<const float> logits, std::size_t count, double logTotal);

class Sampler {
public:
    /// Throws an Error for a setting out of range.
    explicit Sampler(const Sampling& settings);

    /// `history` is the whole sequence so far. A seed gives the same draws on every platform.
    /// Leave out of `logits` any padding past the tokenizer's size.
    TokenId choose(std::span<const float> logits, std::span<const TokenId> history);
    /// The random number of the next `choose`, or of the one that many `later`.
    double upcomingPoint(std::uint32_t later) const;
    /// Each id's chance of being what `choose` gives.
    std::vector<float> odds(std::span<const float> logits, std::span<const TokenId> history);

private:
    /// The ids that top-k and top-p leave, with `weights_` set to their weights. With neither set there are
    /// no ids, and `weights_` has every token's.
    Tokens weigh(std::span<const float> logits, std::span<const TokenId> history);
    std::span<const float> penalise(std::span<const float> logits, std::span<const TokenId> history);

    Sampling settings_;
    std::mt19937_64 random_;
    std::vector<float> penalised_;
    std::vector<float> weights_;
};

} // namespace lamella
