#include "analysis/needle_results.h"

namespace lamella {

void NeedleResults::add(NeedleResult result) {
    const NeedleCase asked = result.asked;
    results_.insert_or_assign(asked, std::move(result));
}

const NeedleResult* NeedleResults::find(const NeedleCase& asked) const {
    const auto known = results_.find(asked);
    return known == results_.end() ? nullptr : &known->second;
}

std::vector<NeedleCase> NeedleResults::missing(const NeedleGrid& grid) const {
    std::vector<NeedleCase> cases = grid.cases();
    std::erase_if(cases, [this](const NeedleCase& asked) { return results_.contains(asked); });
    return cases;
}

NeedleTally NeedleResults::tally(const NeedleGrid& grid) const {
    NeedleTally tally;
    for (const NeedleCase& asked : grid.cases()) {
        ++tally.planned;
        if (const NeedleResult* result = find(asked)) {
            tally.found += result->found ? 1 : 0;
            tally.probability += (result->probability - tally.probability) / ++tally.asked;
        }
    }
    return tally;
}

NeedleTally NeedleResults::tallyAt(NeedleGrid grid, std::uint32_t length, std::optional<double> depth) const {
    grid.lengths = {length};
    if (depth) {
        grid.depths = {*depth};
    }
    return tally(grid);
}

NeedleTally NeedleResults::tallyByTraining(NeedleGrid grid, const ModelSpec& spec, bool isPast) const {
    std::erase_if(grid.lengths,
                  [&](std::uint32_t length) { return (length > spec.trainedContext) != isPast; });
    return tally(grid);
}

CsvTable NeedleResults::table(const NeedleGrid& grid, const ModelSpec& spec) const {
    CsvTable table({"facts", "length", "depth", "trial", "past_training", "prompt_tokens", "needle_position",
                    "found", "probability", "answer", "reply"});
    for (const NeedleCase& asked : grid.cases()) {
        if (const NeedleResult* result = find(asked)) {
            table.add({asked.facts, asked.length, asked.depth, asked.trial,
                       asked.length > spec.trainedContext, result->promptTokens, result->facts.front().begin,
                       result->found, result->probability, result->story.answer, result->reply});
        }
    }
    return table;
}

CsvTable NeedleResults::headTable(const NeedleGrid& grid) const {
    CsvTable table(
        {"facts", "length", "depth", "trial", "found", "layer", "head", "first_fact", "second_fact"});
    for (const NeedleCase& asked : grid.cases()) {
        const NeedleResult* result = find(asked);
        for (const NeedleHead& head :
             result != nullptr ? std::span(result->heads) : std::span<NeedleHead>()) {
            table.add({asked.facts, asked.length, asked.depth, asked.trial, result->found, head.layer,
                       head.head, head.shares.front(),
                       asked.facts > 1 ? std::optional(head.shares.back()) : std::nullopt});
        }
    }
    return table;
}

} // namespace lamella
