#pragma once

#include "analysis/best_of_ranking.h"
#include "analysis/csv_table.h"

#include <variant>

namespace lamella {

/// A chat, or raw text.
using PairPrompt = std::variant<std::vector<Message>, std::string>;

/// `messages` as the model saw them: after its own system prompt, if it has one and they have none.
PairPrompt chatAsSeen(const Model& model, std::vector<Message> messages);

/// The answers that the winner is preferred to, the worst first: each other text, once. None without a
/// winner.
std::vector<std::uint32_t> rejectedAnswers(std::span<const SampledAnswer> answers,
                                           const AnswerRanking& ranking);

/// A line of JSON for each of those, in TRL's preference format: conversational for a chat, else standard.
/// Throws an Error when there is none.
std::string preferencePairs(const PairPrompt& prompt, std::span<const SampledAnswer> answers,
                            const AnswerRanking& ranking);
void savePairs(const std::string& pairs, const std::filesystem::path& path);

/// A row for each answer, with its score and place from each judge that can judge.
CsvTable answerTable(std::span<const SampledAnswer> answers, std::uint64_t firstSeed, const Judging& judging);

} // namespace lamella
