#pragma once

#include "analysis/best_of_export.h"

#include <QString>

namespace lamella {

struct BestOfSettings {
    QString prompt;
    std::uint32_t count = 8;
    float temperature = 0.8F;
    std::uint32_t maxTokens = 96;
    std::uint32_t seed = 0;

    bool operator==(const BestOfSettings&) const = default;
};

/// One run's answers, how each judge ranks them, and what the user has chosen among them.
class BestOfState {
public:
    /// The answers are yet to be written. Throws an Error for a prompt that the model cannot spell.
    BestOfState(std::shared_ptr<const Model> model, BestOfSettings settings, Judge judge);

    std::function<void()> onChange;

    const Model& model() const { return *model_; }
    const BestOfSettings& settings() const { return settings_; }
    const Tokens& prompt() const { return prompt_; }
    GenerationOptions options() const;

    const SampledAnswers& answers() const { return answers_; }
    bool isWriting() const { return isWriting_; }
    void showProgress(SampledAnswers answers);
    /// Those that have not ended count as cut off, and those that have not begun are dropped.
    void finishWriting();
    void setReferenceScores(const BySide<std::vector<AnswerScore>>& scores);
    void forgetReference();
    /// How many answers have the same tokens as this one, itself included.
    std::uint32_t copiesOf(std::uint32_t answer) const;

    Judge judge() const { return judge_; }
    /// It also selects that judge's winner.
    void setJudge(Judge judge);
    const Judging& judging() const { return judging_; }
    /// Adds an answer to the end of the ranking by hand, or takes it out.
    void togglePick(std::uint32_t answer);
    /// Of the judges that can judge. None while the answers are being written.
    const std::vector<AnswerRanking>& rankings() const { return rankings_; }
    /// Null if the judge cannot judge yet.
    const AnswerRanking* rankingOf(Judge judge) const;
    /// The answers in the order that they are listed in. Once they are written, duplicates are left out.
    std::vector<std::uint32_t> listed() const;

    std::uint32_t selected() const { return selected_; }
    void select(std::uint32_t answer);

    /// By the chosen judge. Throws an Error when there are none.
    std::string pairs() const;

private:
    void rank();

    std::shared_ptr<const Model> model_;
    BestOfSettings settings_;
    Tokens prompt_;
    SampledAnswers answers_;
    std::vector<std::uint32_t> firsts_;
    bool isWriting_ = true;
    Judge judge_;
    Judging judging_;
    std::vector<AnswerRanking> rankings_;
    std::uint32_t selected_ = 0;
};

} // namespace lamella
