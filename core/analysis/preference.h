#pragma once

#include "analysis/dpo.h"
#include "analysis/model_pair.h"

#include <string_view>
#include <vector>

namespace lamella {

struct AnswerScore {
    Tokens tokens;
    /// One for each token, given the prompt and the tokens before it.
    std::vector<double> logProbabilities;

    double total() const;
};

/// The token with which the model's template closes a reply, or else its first end token.
TokenId endOfTurnToken(const Model& model);
/// `text` tokenized alone, with special tokens left as text, and then the end-of-turn token.
Tokens answerTokens(const Model& model, std::string_view text);

/// The prompt is read once. Progress is in tokens, up to the prompt's and all the answers'.
std::vector<AnswerScore> scoreAnswers(Session& session, Sequence& sequence, std::span<const TokenId> prompt,
                                      std::span<const Tokens> answers, const Progress& progress = {});

struct PreferenceInput {
    Tokens prompt;
    Tokens chosen;
    Tokens rejected;

    /// The context that it takes.
    std::size_t length() const;
};

/// Each answer under the policy (first) and the reference (second).
struct Preference {
    BySide<AnswerScore> chosen;
    BySide<AnswerScore> rejected;

    DpoTerms terms(double beta) const;
};

Preference scorePreference(ModelPair& pair, const PreferenceInput& input, const Progress& progress = {});

/// `log(policy / reference)` for each token of an answer.
std::vector<double> logRatiosOf(const BySide<AnswerScore>& answer);

/// One row for each token of each answer.
CsvTable tableOf(const Preference& preference, const Tokenizer& tokenizer);

} // namespace lamella
