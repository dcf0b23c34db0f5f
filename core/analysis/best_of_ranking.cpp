#include "analysis/best_of_ranking.h"

#include "base/wording.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lamella {
namespace {

std::vector<double> handScores(const std::vector<std::uint32_t>& firsts,
                               const std::vector<std::uint32_t>& picks) {
    std::vector<double> scores(firsts.size());
    for (std::size_t place = 0; place < picks.size(); ++place) {
        if (picks[place] >= firsts.size()) {
            throw Error(Core::tr("There is no answer {}.", picks[place]),
                        Core::tr("Choose from 0 to {}.", firsts.size() - 1));
        }
        double& score = scores[firsts[picks[place]]];
        score = std::max(score, static_cast<double>(picks.size() - place));
    }
    return scores;
}

std::optional<double> correlationWithLength(const AnswerRanking& ranking,
                                            std::span<const SampledAnswer> answers) {
    const auto count = static_cast<double>(ranking.order.size());
    if (count < 3 || ranking.places[ranking.order.back()] == 1) {
        return std::nullopt;
    }
    double meanLength = 0;
    double meanScore = 0;
    for (const std::uint32_t index : ranking.order) {
        meanLength += static_cast<double>(answers[index].tokens.size());
        meanScore += ranking.scores[index];
    }
    double together = 0;
    double lengths = 0;
    double scores = 0;
    for (const std::uint32_t index : ranking.order) {
        const double length = static_cast<double>(answers[index].tokens.size()) - meanLength / count;
        const double score = ranking.scores[index] - meanScore / count;
        together += length * score;
        lengths += length * length;
        scores += score * score;
    }
    return lengths == 0 ? std::nullopt : std::optional(together / std::sqrt(lengths * scores));
}

} // namespace

std::string_view nameOf(Judge judge) {
    constexpr std::array names{"likelihood", "per-token", "reward", "hand"};
    return names.at(static_cast<std::size_t>(judge));
}

bool canJudge(Judge judge, std::span<const SampledAnswer> answers, const Judging& judging) {
    return !answers.empty() && (judge != Judge::Reward || !answers.front().logRatios.empty()) &&
           (judge != Judge::Hand || !judging.picks.empty());
}

std::vector<double> tokenScores(Judge judge, const SampledAnswer& answer, const Judging& judging) {
    if (judge == Judge::Hand) {
        return {};
    }
    std::vector<double> scores = judge == Judge::Reward ? answer.logRatios : answer.logProbabilities;
    for (double& score : scores) {
        score *= judge == Judge::Reward     ? judging.beta
                 : judge == Judge::PerToken ? 1 / static_cast<double>(scores.size())
                                            : 1;
    }
    return scores;
}

AnswerRanking rankAnswers(Judge judge, std::span<const SampledAnswer> answers, const Judging& judging) {
    const std::vector<std::uint32_t> firsts = firstCopies(answers);
    AnswerRanking ranking{.judge = judge,
                          .scores = judge == Judge::Hand ? handScores(firsts, judging.picks)
                                                         : std::vector<double>(answers.size()),
                          .places = std::vector<std::uint32_t>(answers.size())};
    for (std::uint32_t index = 0; index < answers.size(); ++index) {
        if (firsts[index] == index) {
            const std::vector<double> parts = tokenScores(judge, answers[index], judging);
            ranking.scores[index] += std::accumulate(parts.begin(), parts.end(), 0.0);
            ranking.order.push_back(index);
        }
    }
    std::ranges::stable_sort(ranking.order, std::greater{},
                             [&](std::uint32_t index) { return ranking.scores[index]; });
    for (std::uint32_t place = 0; place < ranking.order.size(); ++place) {
        const std::uint32_t index = ranking.order[place];
        const bool ties = place > 0 && ranking.scores[index] == ranking.scores[ranking.order[place - 1]];
        ranking.places[index] = ties ? ranking.places[ranking.order[place - 1]] : place + 1;
    }
    if (std::ranges::count(ranking.places, 1U) == 1) {
        ranking.winner = ranking.order.front();
    }
    for (std::size_t index = 0; index < answers.size(); ++index) {
        ranking.scores[index] = ranking.scores[firsts[index]];
        ranking.places[index] = ranking.places[firsts[index]];
    }
    ranking.lengthCorrelation = correlationWithLength(ranking, answers);
    return ranking;
}

std::vector<AnswerRanking> rankByEachJudge(std::span<const SampledAnswer> answers, const Judging& judging) {
    std::vector<AnswerRanking> rankings;
    for (const Judge judge : allJudges) {
        if (canJudge(judge, answers, judging)) {
            rankings.push_back(rankAnswers(judge, answers, judging));
        }
    }
    return rankings;
}

} // namespace lamella
