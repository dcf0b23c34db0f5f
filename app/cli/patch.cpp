#include "analysis/benchmark.h"
#include "analysis/patch_map.h"
#include "base/units.h"
#include "cli/model_options.h"
#include "cli/report.h"
#include "cli/task.h"
#include "cli/terminal.h"

#include <algorithm>
#include <array>
#include <set>

namespace lamella::cli {
namespace {

std::set<PatchPart> readPatchParts(const Arguments& arguments) {
    constexpr std::array all{PatchPart::Residual, PatchPart::Attention, PatchPart::FeedForward,
                             PatchPart::Heads};
    const std::string typed = arguments.text("--parts").value_or("residual,heads");
    std::set<PatchPart> parts;
    for (const std::string& name : fieldsOf(typed)) {
        const auto* part = std::ranges::find(all, name, [](PatchPart one) { return nameOf(one); });
        if (part == all.end()) {
            refuseValue("--parts", typed, "some of residual, attention, ffn and heads, joined by commas");
        }
        parts.insert(*part);
    }
    return parts;
}

Json recoveriesOf(const PatchMap& map) {
    Json rows = Json::array();
    for (const PatchCell& cell : map.knownCells()) {
        rows[cell.layer].push_back(cell.outcome.recovery);
    }
    return rows;
}

void printPatchMap(PatchPart part, const PatchMap& map, const PatchTask& task, const Tokenizer& tokenizer) {
    const bool isHeads = part == PatchPart::Heads;
    const std::uint32_t first = isHeads ? 0 : task.firstDifference();
    print(fmt::format("\nRecovery: {}, by layer and {}\n", nameOf(part), isHeads ? "head" : "position"));
    std::vector<Row> rows(isHeads ? 1 : 2, Row{""});
    for (std::uint32_t column = first; column < map.columns(); ++column) {
        rows[0].push_back(std::to_string(column));
        if (!isHeads) {
            rows[1].push_back(quotedPiece(tokenizer.displayPiece(task.clean[column])));
        }
    }
    for (std::uint32_t layer = 0; layer < map.layers(); ++layer) {
        Row& row = rows.emplace_back(Row{std::to_string(layer)});
        for (std::uint32_t column = first; column < map.columns(); ++column) {
            row.push_back(fmt::format("{:.2f}", map.at(layer, column)->outcome.recovery));
        }
    }
    printTable(std::string(rows[0].size(), '>'), rows);
}

void printPatchBaseline(const Patcher& patcher, const Tokenizer& tokenizer) {
    const auto named = [&](const Candidate& answer) {
        return quotedPiece(tokenizer.displayPiece(answer.id));
    };
    const auto row = [](const char* name, const PatchOutcome& outcome) {
        return Row{name, formatPercent(outcome.target.probability),
                   formatPercent(outcome.against.probability), fmt::format("{:+.3f}", outcome.gap)};
    };
    printTable("<>>>",
               {{"Prompt", named(patcher.clean().target), named(patcher.clean().against), "Logit difference"},
                row("Clean", patcher.clean()),
                row("Corrupted", patcher.corrupt())});
}

void runPatch(const Arguments& arguments) {
    const SessionOptions deviceSettings = readDeviceOptions(arguments);
    const std::set<PatchPart> parts = readPatchParts(arguments);
    PatchTask task{.target = arguments.count("--target"), .against = arguments.count("--against")};

    const auto model = openModel(arguments, TokenizerNeed::Required);
    task.clean = patchTokens(model->tokenizer, *arguments.text("--clean"));
    task.corrupt = patchTokens(model->tokenizer, *arguments.text("--corrupt"));
    checkPatchTask(task, model->spec);
    Session session = startSession(model, deviceSettings, task.clean.size());

    std::optional<Patcher> patcher;
    PatchMaps maps;
    const double sweepTime = millisecondsFor([&] {
        patcher.emplace(session, task);
        const auto add = [&](const std::vector<PatchCell>& cells) {
            addPatches(maps, cells, task, model->spec);
        };
        const Task sweeping("Patching", formatCount);
        patcher->sweep(std::vector(parts.begin(), parts.end()), add, sweeping.progress());
    });

    if (const auto file = arguments.text("--csv")) {
        patchTable(maps, task, model->tokenizer).save(*file);
    }
    if (wantsJson(arguments)) {
        Json result{{"clean_ids", task.clean},
                    {"corrupt_ids", task.corrupt},
                    {"clean_logit_difference", patcher->clean().gap},
                    {"corrupt_logit_difference", patcher->corrupt().gap},
                    {"sweep_ms", sweepTime}};
        for (const auto& [part, map] : maps) {
            result[std::string(nameOf(part))] = recoveriesOf(map);
        }
        printJson(result);
        return;
    }
    printPatchBaseline(*patcher, model->tokenizer);
    for (const auto& [part, map] : maps) {
        printPatchMap(part, map, task, model->tokenizer);
    }
}

} // namespace

Command patchCommand() {
    const Options own{
        {"--clean", "TEXT", "Raw text that leads to the right answer", Presence::Required},
        {"--corrupt", "TEXT", "As many tokens, changed so that it does not", Presence::Required},
        {"--target", "ID", "The right answer's token", Presence::Required},
        {"--against", "ID", "The wrong answer's token", Presence::Required},
        {"--parts", "LIST", "Some of residual, attention, ffn and heads (default: residual,heads)"},
        outputOption("--csv", "Also write a row for each patch")};
    return {"patch",
            "Find where a clean prompt's values restore a corrupted prompt's answer",
            {modelOption(), own, deviceOptions(), jsonOption()},
            runPatch};
}

} // namespace lamella::cli
