#pragma once

#include "analysis/attribution_parts.h"
#include "analysis/csv_table.h"
#include "analysis/flow_graph.h"
#include "analysis/head_scores.h"
#include "analysis/lens.h"

// The Why page's results as the window and the command line export them.
namespace lamella {

/// A row for the embedding, each head, each FFN, what edits added and the rounding. They sum to the goal.
CsvTable attributionTable(const Attribution& attribution, const HeadPushes& heads, const AttributionSum& sum);
/// `weights` is the head's attention, or empty for the sum over all heads.
CsvTable sourceTable(const Tokenizer& tokenizer, std::span<const TokenId> tokens,
                     std::span<const float> pushes, std::span<const float> weights);
CsvTable neuronTable(std::span<const float> pushes, std::span<const float> activations);

/// A row for each position, layer and guess, and for each followed token that is not among the guesses.
CsvTable lensTable(const Tokenizer& tokenizer, std::span<const TokenId> tokens,
                   std::span<const LensColumn> columns, std::span<const TokenId> followed);

CsvTable flowTable(const Tokenizer& tokenizer, std::span<const TokenId> tokens, const FlowRoutes& routes);

CsvTable headScoreTable(const HeadScores& scores);

} // namespace lamella
