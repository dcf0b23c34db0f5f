#include "analysis/statistics.h"
#include "analysis/why_tables.h"
#include "base/timing.h"
#include "base/units.h"
#include "cli/input.h"
#include "cli/model_options.h"
#include "cli/report.h"
#include "cli/task.h"
#include "cli/terminal.h"

namespace lamella::cli {
namespace {

void printHeadScores(const HeadScores& scores, const std::vector<Copying>& trials) {
    constexpr std::size_t listed = 8;
    const std::array names{"Induction", "Previous token", "Sink"};
    std::vector<Row> rows(1);
    for (const HeadRole role : headRoles) {
        const std::vector<std::uint32_t> best = furthest(scores.of(role), listed);
        rows.resize(std::max(rows.size(), best.size() + 1));
        if (!best.empty()) {
            rows.front().push_back(fmt::format("{} ({} above {})", names.at(static_cast<std::size_t>(role)),
                                               formatCount(scores.holders(role).size()), headRoleThreshold));
        }
        for (std::size_t place = 0; place < best.size(); ++place) {
            rows[place + 1].push_back(fmt::format("{:.3f}  {}.{}", scores.of(role)[best[place]],
                                                  best[place] / scores.heads, best[place] % scores.heads));
        }
    }
    printTable("<<<", rows);
    if (trials.empty()) {
        print("\nThe input does not end in a repeat, so it gives no induction scores.\n");
        return;
    }
    const std::array trialNames{"As it is", "Induction heads off", "As many others off"};
    rows = {{"Copying", "Repeat predicted", "Loss"}};
    for (std::size_t index = 0; index < trials.size(); ++index) {
        rows.push_back({trialNames.at(index), formatPercent(trials[index].accuracy),
                        fmt::format("{:.3f}", trials[index].loss)});
    }
    print("\n");
    printTable("<>>", rows);
}

Json copyingJson(const std::vector<Copying>& trials, std::size_t index) {
    return index < trials.size() ? Json{{"accuracy", trials[index].accuracy}, {"loss", trials[index].loss}}
                                 : Json();
}

void runHeads(const Arguments& arguments) {
    const SessionOptions deviceSettings = readDeviceOptions(arguments);
    const ModelEdits edits = readEdits(arguments);
    const Options forms = inputOptions();
    const bool hasInput =
        std::ranges::any_of(forms, [&](const Option& form) { return arguments.has(form.name); });
    const auto input = hasInput ? std::optional(Input(arguments)) : std::nullopt;

    const auto model = openModel(arguments, input ? input->tokenizerNeed() : TokenizerNeed::Optional);
    checkEdits(edits, model->spec);
    const Tokens tokens = input ? input->idsFor(*model) : repeatedRandomTokens(*model);
    Session session = startSession(model, deviceSettings, tokens.size());
    Task task("Scoring", formatCount);
    const std::vector<Probe> probes = probesOf(session, edits, task.progress());
    HeadScores scores;
    const double milliseconds =
        millisecondsFor([&] { scores = scoreHeads(session, tokens, probes, task.progress()); });
    const bool repeats = !scores.of(HeadRole::Induction).empty();
    std::vector<Copying> trials;
    for (std::vector<Probe>& trial : copyingTrials(scores)) {
        if (repeats && (trial.empty() ? trials.empty() : arguments.has("--test"))) {
            trial.insert(trial.begin(), probes.begin(), probes.end());
            trials.push_back(copyingOf(session, tokens, trial, task.progress()));
        }
    }
    task.hideBar();

    if (const auto file = arguments.text("--csv")) {
        headScoreTable(scores).save(*file);
    }
    if (!wantsJson(arguments)) {
        printHeadScores(scores, trials);
        return;
    }
    printJson({{"ids", tokens},
               {"induction", repeats ? jsonRows(scores.of(HeadRole::Induction), scores.heads) : Json()},
               {"previous_token", jsonRows(scores.of(HeadRole::PreviousToken), scores.heads)},
               {"sink", jsonRows(scores.of(HeadRole::Sink), scores.heads)},
               {"copying", copyingJson(trials, 0)},
               {"copying_without_induction", copyingJson(trials, 1)},
               {"copying_without_others", copyingJson(trials, 2)},
               {"heads_ms", milliseconds}});
}

} // namespace

Command headsCommand() {
    const Options own{
        {"--test", "", "Also measure copying without the induction heads, and without as many others"},
        outputOption("--csv", "Also write each head's scores as a row of a table")};
    return {"heads",
            "Score every head for induction, previous token and sink, on random tokens or an input",
            {modelOption(), inputOptions(), own, editOptions(), deviceOptions(), jsonOption()},
            runHeads};
}

} // namespace lamella::cli
