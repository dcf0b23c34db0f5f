#include "analysis/best_of_export.h"

#include "base/whole_file.h"
#include "base/wording.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <ostream>
#include <set>

namespace lamella {
namespace {

nlohmann::ordered_json pairField(const PairPrompt& content) {
    const auto* messages = std::get_if<std::vector<Message>>(&content);
    if (messages == nullptr) {
        return std::get<std::string>(content);
    }
    auto list = nlohmann::ordered_json::array();
    for (const Message& message : *messages) {
        list.push_back({{"role", message.role}, {"content", message.content}});
    }
    return list;
}

} // namespace

PairPrompt chatAsSeen(const Model& model, std::vector<Message> messages) {
    if (!model.systemPrompt.empty() && !messages.empty() && messages.front().role != "system") {
        messages.insert(messages.begin(), {"system", model.systemPrompt});
    }
    return messages;
}

std::vector<std::uint32_t> rejectedAnswers(std::span<const SampledAnswer> answers,
                                           const AnswerRanking& ranking) {
    if (!ranking.winner) {
        return {};
    }
    // Other tokens can spell the same text, and a trainer sees only the text.
    std::set<std::string_view> seen;
    std::vector<std::uint32_t> rejected;
    for (const std::uint32_t index : ranking.order) {
        if (seen.insert(answers[index].text).second && index != *ranking.winner) {
            rejected.push_back(index);
        }
    }
    std::ranges::reverse(rejected);
    return rejected;
}

std::string preferencePairs(const PairPrompt& prompt, std::span<const SampledAnswer> answers,
                            const AnswerRanking& ranking) {
    const std::vector<std::uint32_t> rejected = rejectedAnswers(answers, ranking);
    if (!ranking.winner) {
        throw Error(Core::tr("There are no pairs: the judge prefers no one answer to all the others."),
                    Core::tr("Choose another judge."));
    }
    if (rejected.empty()) {
        throw Error(Core::tr("There are no pairs: all the answers are the same."),
                    Core::tr("Sample more of them, or at a higher temperature."));
    }
    const auto asAnswer = [&](const std::string& text) {
        return pairField(std::holds_alternative<std::string>(prompt)
                             ? PairPrompt(text)
                             : PairPrompt(std::vector<Message>{{"assistant", text}}));
    };
    const std::uint32_t chosen = *ranking.winner;
    std::string lines;
    for (const std::uint32_t index : rejected) {
        const nlohmann::ordered_json pair{{"prompt", pairField(prompt)},
                                          {"chosen", asAnswer(answers[chosen].text)},
                                          {"rejected", asAnswer(answers[index].text)},
                                          {"judge", nameOf(ranking.judge)},
                                          {"score_chosen", ranking.scores[chosen]},
                                          {"score_rejected", ranking.scores[index]},
                                          {"cut_off_chosen", answers[chosen].isCutOff()},
                                          {"cut_off_rejected", answers[index].isCutOff()}};
        lines += pair.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
    }
    return lines;
}

void savePairs(const std::string& pairs, const std::filesystem::path& path) {
    writeWholeFile(path, [&](std::ostream& file) { file << pairs; });
}

CsvTable answerTable(std::span<const SampledAnswer> answers, std::uint64_t firstSeed,
                     const Judging& judging) {
    const std::vector<AnswerRanking> rankings = rankByEachJudge(answers, judging);
    std::vector<std::string> columns{"answer", "seed", "text", "tokens", "cut_off", "duplicate_of"};
    for (const AnswerRanking& ranking : rankings) {
        std::string name(nameOf(ranking.judge));
        std::ranges::replace(name, '-', '_');
        columns.insert(columns.end(), {name + "_score", name + "_place"});
    }
    CsvTable table(columns);
    const std::vector<std::uint32_t> firsts = firstCopies(answers);
    for (std::uint32_t index = 0; index < answers.size(); ++index) {
        const SampledAnswer& answer = answers[index];
        std::vector<CsvCell> row{index,
                                 firstSeed + index,
                                 answer.text,
                                 answer.tokens.size(),
                                 answer.isCutOff(),
                                 firsts[index] == index ? CsvCell() : CsvCell(firsts[index])};
        for (const AnswerRanking& ranking : rankings) {
            row.insert(row.end(), {ranking.scores[index], ranking.places[index]});
        }
        table.add(row);
    }
    return table;
}

} // namespace lamella
