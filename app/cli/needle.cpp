#include "analysis/duration.h"
#include "analysis/needle_results.h"
#include "base/units.h"
#include "cli/model_options.h"
#include "cli/report.h"
#include "cli/task.h"
#include "cli/terminal.h"

namespace lamella::cli {
namespace {

/// With no lengths if none were given, since those depend on the model.
NeedleGrid readNeedleGrid(const Arguments& arguments) {
    NeedleGrid grid;
    grid.facts = arguments.count("--facts", 1, 2).value_or(grid.facts);
    grid.trials = arguments.count("--trials", 1, mostNeedleTrials).value_or(grid.trials);
    try {
        if (const auto lengths = arguments.text("--lengths")) {
            grid.lengths = parseNeedleLengths(*lengths);
        }
        if (const auto depths = arguments.text("--depths")) {
            grid.depths = parseNeedleDepths(*depths);
        }
    } catch (const Error& error) {
        throw UsageError(error.what());
    }
    return grid;
}

Json needleResultJson(const NeedleResult& result) {
    Json heads = Json::array();
    for (const NeedleHead& head : result.heads) {
        heads.push_back({{"layer", head.layer}, {"head", head.head}, {"attention", head.shares}});
    }
    Json facts = Json::array();
    for (const Range fact : result.facts) {
        facts.push_back({fact.begin, fact.end});
    }
    return {{"length", result.asked.length},
            {"depth", result.asked.depth},
            {"found", result.found},
            {"trial", result.asked.trial},
            {"probability", result.probability},
            {"answer", result.story.answer},
            {"reply", result.reply},
            {"prompt_tokens", result.promptTokens},
            {"fact_positions", facts},
            {"heads", heads}};
}

void printNeedleMap(const NeedleResults& results, const NeedleGrid& grid, const ModelSpec& spec) {
    std::vector<Row> rows{{"Depth"}};
    for (const std::uint32_t length : grid.lengths) {
        rows.front().push_back(formatCount(length) + (length > spec.trainedContext ? "*" : ""));
    }
    for (const double depth : grid.depths) {
        Row& row = rows.emplace_back(Row{fmt::format("{:g}%", 100 * depth)});
        for (const std::uint32_t length : grid.lengths) {
            const NeedleTally tally = results.tallyAt(grid, length, depth);
            const std::string verdict = grid.trials > 1   ? fmt::format("{}/{}", tally.found, tally.asked)
                                        : tally.found > 0 ? "found"
                                                          : "missed";
            row.push_back(fmt::format("{} {:>5}", verdict, formatPercent(tally.probability)));
        }
    }
    printTable(std::string(grid.lengths.size() + 1, '>'), rows);
    print("\nBeside each result is the probability of the right answer.\n");
    for (const bool isPast : {false, true}) {
        if (const NeedleTally tally = results.tallyByTraining(grid, spec, isPast); tally.asked > 0) {
            print(fmt::format("{} the trained {} tokens: {} of {} found.\n", isPast ? "* Past" : "Up to",
                              formatCount(spec.trainedContext), tally.found, tally.asked));
        }
    }
    if (grid.facts > 1) {
        print(fmt::format("A guess among the rooms is right 1 time in {}.\n", needleRooms));
    }
}

void runNeedle(const Arguments& arguments) {
    NeedleGrid grid = readNeedleGrid(arguments);
    SessionOptions deviceSettings = readDeviceOptions(arguments);
    const ModelEdits edits = readEdits(arguments);
    const std::uint64_t seed = arguments.wideCount("--seed").value_or(0);
    const auto model = openModel(arguments, TokenizerNeed::Required);
    const ModelSpec& spec = model->spec;
    if (grid.lengths.empty()) {
        const std::uint32_t longest = needleLengthPastTraining(spec);
        grid.lengths = needleLengthsUpTo(
            deviceSettings.context == 0 ? longest : std::min(longest, deviceSettings.context), spec);
    }
    const NeedlePlan plan(model, grid.cases(), seed);
    if (deviceSettings.context == 0) {
        deviceSettings.context = plan.longest();
    }
    Session session = startSession(model, deviceSettings, plan.longest());
    Sequence sequence = editedSequence(session, edits);

    Task task("Reading", formatCount);
    const NeedleCost cost = plan.cost();
    const double seconds = measureNeedleSeconds(session, sequence, plan, {.stop = task.progress().stop});
    if (arguments.has("--estimate")) {
        printFacts(arguments, {countFact("prompts", "Prompts", plan.size()),
                               countFact("prompt_tokens", "Their tokens", cost.promptTokens),
                               countFact("read_tokens", "To read, with shared starts once", cost.readTokens),
                               {"seconds", seconds, "Time", formatDuration(seconds)}});
        return;
    }
    if (!wantsJson(arguments)) {
        note(fmt::format("About {} tokens to read, which will take {}.", formatCount(cost.readTokens),
                         formatDuration(seconds)));
    }
    NeedleResults results;
    const auto saveTable = [&] {
        if (const auto path = arguments.text("--csv")) {
            results.table(grid, spec).save(*path);
        }
    };
    std::uint64_t readTokens = sequence.size();
    const auto keep = [&](NeedleResult result) {
        readTokens += result.readTokens;
        results.add(std::move(result));
        // A run that is cut short then leaves what it had.
        saveTable();
    };
    runNeedles(session, sequence, plan, {keep, task.progress()});
    task.hideBar();
    if (!wantsJson(arguments)) {
        printNeedleMap(results, grid, spec);
        return;
    }
    Json list = Json::array();
    for (const NeedleCase& asked : grid.cases()) {
        list.push_back(needleResultJson(*results.find(asked)));
        if (arguments.has("--show-ids")) {
            list.back()["ids"] = NeedlePlan(model, {&asked, 1}, seed).promptAt(0).ids;
        }
    }
    printJson({{"facts", grid.facts},
               {"trained_context", spec.trainedContext},
               {"read_tokens", readTokens},
               {"results", list}});
}

} // namespace

Command needleCommand() {
    const Options own{
        {"--lengths", "LIST",
         "Tokens, such as 256,1024,4k (default: doubling, to well past the trained length)"},
        {"--depths", "LIST", "Where the fact is, from 0 (the start) to 1 (default: 0,0.25,0.5,0.75,1)"},
        {"--facts", "N", "1, or 2 that lie apart and have to be joined (default: 1)"},
        {"--trials", "N", "Questions for each length and depth, with other words (default: 1)"},
        {"--seed", "N", "Chooses the filler and the words (default: 0)"},
        {"--estimate", "", "Only say how much there is to read, and how long it will take"},
        outputOption("--csv", "Also write a row for each question, as they are answered"),
        {"--show-ids", "", "With --json, also give each prompt's token ids"}};
    return {"needle",
            "Hide a fact in a long text, and see whether the model finds it",
            {modelOption(), own, editOptions(), deviceOptions(), jsonOption()},
            runNeedle};
}

} // namespace lamella::cli
