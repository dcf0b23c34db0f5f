#pragma once

#include "analysis/best_of.h"

#include <array>
#include <string_view>

namespace lamella {

enum class Judge : std::uint8_t {
    /// The sum of the tokens' log-probabilities.
    Likelihood,
    /// Their mean.
    PerToken,
    /// `beta * log(policy / reference)`, the reward that DPO trains a policy to hold.
    Reward,
    Hand,
};
inline constexpr std::array allJudges{Judge::Likelihood, Judge::PerToken, Judge::Reward, Judge::Hand};

/// As the command line and the exports spell it.
std::string_view nameOf(Judge judge);

/// What the judges need besides the answers.
struct Judging {
    double beta = usualBeta;
    /// The answers that were picked by hand, the best first. The others share the last place.
    std::vector<std::uint32_t> picks;
};

/// Whether there are log ratios for the reward, or picks for the hand.
bool canJudge(Judge judge, std::span<const SampledAnswer> answers, const Judging& judging);

struct AnswerRanking {
    Judge judge = Judge::Likelihood;
    /// For each answer. Higher is better; by hand, it counts the picks from the last.
    std::vector<double> scores;
    /// For each answer, from 1. Duplicates count once, and equal scores share a place.
    std::vector<std::uint32_t> places;
    /// The first copy of each answer, the best first.
    std::vector<std::uint32_t> order;
    /// Empty when different answers share the first place.
    std::optional<std::uint32_t> winner;
    /// Pearson's, of score and length over `order`. Empty for fewer than three, or where either is constant.
    std::optional<double> lengthCorrelation;
};

/// A judge that cannot judge leaves all the answers tied. Throws an Error for a pick that is no answer.
AnswerRanking rankAnswers(Judge judge, std::span<const SampledAnswer> answers, const Judging& judging);

/// The ranking of each judge that can judge.
std::vector<AnswerRanking> rankByEachJudge(std::span<const SampledAnswer> answers, const Judging& judging);

/// What each of an answer's tokens adds to its score. The hand gives tokens none.
std::vector<double> tokenScores(Judge judge, const SampledAnswer& answer, const Judging& judging);

} // namespace lamella
