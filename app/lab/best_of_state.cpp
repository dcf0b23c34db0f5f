#include "lab/best_of_state.h"

#include "lab/compare_job.h"

#include <algorithm>
#include <numeric>

namespace lamella {

BestOfState::BestOfState(std::shared_ptr<const Model> model, BestOfSettings settings, Judge judge)
    : model_(std::move(model)), settings_(std::move(settings)),
      prompt_(comparedQuestion(*model_, settings_.prompt.toStdString()).tokens), answers_(settings_.count),
      judge_(judge) {}

GenerationOptions BestOfState::options() const {
    GenerationOptions options{.sampling = model_->sampling, .maxTokens = settings_.maxTokens};
    options.sampling.temperature = settings_.temperature;
    options.sampling.seed = settings_.seed;
    return options;
}

void BestOfState::showProgress(SampledAnswers answers) {
    answers_ = std::move(answers);
    onChange();
}

void BestOfState::finishWriting() {
    std::erase_if(answers_, [](const SampledAnswer& answer) { return answer.tokens.empty(); });
    for (SampledAnswer& answer : answers_) {
        answer.stopReason = answer.stopReason.value_or(StopReason::Length);
    }
    firsts_ = firstCopies(answers_);
    isWriting_ = false;
    setJudge(judge_);
}

void BestOfState::setReferenceScores(const BySide<std::vector<AnswerScore>>& scores) {
    setLogRatios(answers_, scores);
    judge_ == Judge::Reward ? setJudge(judge_) : rank();
}

void BestOfState::forgetReference() {
    for (SampledAnswer& answer : answers_) {
        answer.logRatios.clear();
    }
    rank();
}

std::uint32_t BestOfState::copiesOf(std::uint32_t answer) const {
    return isWriting_ ? 1 : std::ranges::count(firsts_, answer);
}

void BestOfState::setJudge(Judge judge) {
    judge_ = judge;
    if (!isWriting_ && !answers_.empty()) {
        selected_ = rankAnswers(judge, answers_, judging_).order.front();
    }
    rank();
}

void BestOfState::togglePick(std::uint32_t answer) {
    if (std::erase(judging_.picks, answer) == 0) {
        judging_.picks.push_back(answer);
    }
    selected_ = answer;
    rank();
}

const AnswerRanking* BestOfState::rankingOf(Judge judge) const {
    const auto found = std::ranges::find(rankings_, judge, &AnswerRanking::judge);
    return found == rankings_.end() ? nullptr : &*found;
}

std::vector<std::uint32_t> BestOfState::listed() const {
    // Ranked by hand, the rows stay where they are, so that none moves away under the pointer.
    if (const AnswerRanking* ranking = rankingOf(judge_); ranking != nullptr && judge_ != Judge::Hand) {
        return ranking->order;
    }
    std::vector<std::uint32_t> order(answers_.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase_if(order, [this](std::uint32_t answer) { return copiesOf(answer) == 0; });
    return order;
}

void BestOfState::select(std::uint32_t answer) {
    selected_ = answer;
    onChange();
}

std::string BestOfState::pairs() const {
    const std::string asked = settings_.prompt.toStdString();
    return preferencePairs(model_->chatTemplate ? chatAsSeen(*model_, {{"user", asked}}) : asked, answers_,
                           rankAnswers(judge_, answers_, judging_));
}

void BestOfState::rank() {
    if (!isWriting_) {
        rankings_ = rankByEachJudge(answers_, judging_);
    }
    onChange();
}

} // namespace lamella
