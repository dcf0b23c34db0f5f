#pragma once

#include "analysis/preference.h"
#include "session/generation.h"

#include <functional>

namespace lamella {

inline constexpr std::uint32_t mostAnswers = 1024;

/// One of several answers to a prompt.
struct SampledAnswer {
    /// With the end token, if it was written.
    Tokens tokens;
    std::string text;
    /// Natural logs at temperature 1, one for each token.
    std::vector<double> logProbabilities;
    /// `log(policy / reference)` for each token; empty with no reference.
    std::vector<double> logRatios;
    /// Empty while it is being written.
    std::optional<StopReason> stopReason;

    double logProbability() const;
    bool isCutOff() const { return stopReason && stopReason != StopReason::EndToken; }
};

using SampledAnswers = std::vector<SampledAnswer>;

/// Reads `prompt` once, and writes `count` answers on forks of it, decoded as a batch. Answer `i` is what a
/// Generation writes alone with the seed `options.sampling.seed + i`. `onStep` sees all the answers after
/// each pass. Progress is in the prompt's tokens, and then in the most that may be written.
SampledAnswers sampleAnswers(Session& session, Sequence& sequence, const Tokens& prompt, std::uint32_t count,
                             const GenerationOptions& options, const Progress& progress = {},
                             const std::function<void(const SampledAnswers&)>& onStep = {});

/// For each answer, the first that has the same tokens: itself, unless it is a duplicate.
std::vector<std::uint32_t> firstCopies(std::span<const SampledAnswer> answers);

/// The tokens of the prompt and the longest answer.
std::size_t contextFor(const Tokens& prompt, std::span<const SampledAnswer> answers);

/// A score for each answer, from reading it whole. Duplicates are read once. Progress is in tokens.
std::vector<AnswerScore> readAnswers(Session& session, Sequence& sequence, const Tokens& prompt,
                                     std::span<const SampledAnswer> answers, const Progress& progress = {});

/// From `readAnswers` under the policy (first) and the reference (second). The policy reads its own answers
/// again because writing rounds in another way, and a model against itself has to give exactly 0.
void setLogRatios(SampledAnswers& answers, const BySide<std::vector<AnswerScore>>& scores);

} // namespace lamella
