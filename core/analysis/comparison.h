#pragma once

#include "analysis/csv_table.h"
#include "analysis/model_pair.h"

#include <optional>
#include <vector>

namespace lamella {

/// What the two models predict after one token.
struct ComparedPosition {
    struct Choice {
        TokenId id = 0;
        BySide<float> probability;
    };

    /// `sum pA log(pA / pB)` over the vocabulary, in nats.
    double kl = 0;
    BySide<Choice> likeliest;
    /// The few likeliest tokens of either, by their higher probability.
    std::vector<Choice> choices;
    /// Of the token that follows, where one does.
    std::optional<BySide<double>> nextLogProbability;

    bool differs() const { return likeliest.first.id != likeliest.second.id; }
};

/// Both hold the logits of the same ids.
ComparedPosition compareLogits(std::span<const float> first, std::span<const float> second,
                               std::optional<TokenId> next);

struct Comparison {
    Tokens tokens;
    std::vector<ComparedPosition> positions;
};

/// Holds the logits of 128 positions at a time. In turn, the first model's wait in a ScratchFile. Progress
/// counts each token once for each model.
Comparison compareModels(ModelPair& pair, const Tokens& tokens, const Progress& progress = {});

struct ComparisonSummary {
    std::size_t positions = 0;
    double meanKl = 0;
    std::uint32_t highestKlAt = 0;
    /// The share of positions whose likeliest tokens are the same.
    double agreement = 0;
    std::optional<std::uint32_t> firstDifference;
    /// None where no position has a next token.
    std::optional<BySide<double>> perplexity;
};

/// Of the positions that are `counted`, or of all when that is empty.
ComparisonSummary summaryOf(const Comparison& comparison, const std::vector<bool>& counted = {});

/// One row for each position.
CsvTable tableOf(const Comparison& comparison, const Tokenizer& tokenizer);

/// The likeliest token each time, up to `most` of them or an end token of either model.
Tokens greedyContinuation(ModelPair& pair, Side side, std::span<const TokenId> tokens, std::uint32_t most,
                          const Progress& progress = {});

} // namespace lamella
