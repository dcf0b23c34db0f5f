#include "analysis/why_tables.h"
#include "base/timing.h"
#include "base/units.h"
#include "cli/replayed_token.h"
#include "cli/task.h"
#include "cli/terminal.h"

namespace lamella::cli {
namespace {

Json lensJson(const LensColumn& column) {
    Json layers = Json::array();
    for (const LensReading& reading : column.layers) {
        Json top = Json::array();
        for (const RankedToken& token : reading.best) {
            top.push_back({{"id", token.id}, {"probability", token.score}});
        }
        layers.push_back({{"top", top},
                          {"target_rank", reading.followed.front().rank},
                          {"target_probability", reading.followed.front().probability}});
    }
    return layers;
}

void printLens(const TokenQuestion& question, const LensColumn& column, TokenId target) {
    print(fmt::format("Reading {} at position {}, and following {}\n\n",
                      question.quoted(question.tokens[column.position]), column.position,
                      question.quoted(target)));
    std::vector<Row> rows{{"Layer", "Its rank", "Its probability", "Best guesses"}};
    for (std::size_t layer = 0; layer < column.layers.size(); ++layer) {
        const LensReading& reading = column.layers[layer];
        std::string guesses;
        for (const RankedToken& token : reading.best) {
            guesses += fmt::format("{}{} {}", guesses.empty() ? "" : ", ", question.quoted(token.id),
                                   formatPercent(token.score));
        }
        rows.push_back({std::to_string(layer), formatCount(reading.followed.front().rank),
                        formatPercent(reading.followed.front().probability), guesses});
    }
    printTable(">>><", rows);
}

void runLens(const Arguments& arguments) {
    const std::uint32_t count = arguments.count("--top", 1, 1000).value_or(5);
    const auto from = arguments.count("--from");
    const TokenQuestion question(arguments);
    const auto chosen = question.token(arguments, "--target");
    requireIndex("token at position", from.value_or(0), question.tokens.size());

    ReplayedToken replayed(question);
    const Tokens followed{chosen.value_or(likeliest(replayed.trace.at(Tap::Logits).values, 1).front().id)};
    Task task("Reading the layers", formatCount);
    std::vector<LensColumn> columns;
    if (from && *from < question.position()) {
        visitLens(
            replayed.session, replayed.sequence, question.tokens, {*from, question.position()}, followed,
            count, [&](const LensColumn& column) { columns.push_back(column); }, task.progress());
    }
    const double milliseconds = millisecondsFor([&] {
        columns.push_back(lensOf(replayed.session, replayed.trace, followed, count, task.progress()));
    });
    task.hideBar();
    for (const LensColumn& column : columns) {
        if (std::ranges::any_of(column.layers,
                                [](const LensReading& reading) { return reading.best.empty(); })) {
            throw Error(
                fmt::format("The model's numbers are not finite at position {}.", column.position),
                "Use exact arithmetic (--exact), or find where they overflow with the trace command.");
        }
    }

    if (const auto file = arguments.text("--csv")) {
        lensTable(question.model->tokenizer, question.tokens, columns, followed).save(*file);
    }
    if (!wantsJson(arguments)) {
        for (const LensColumn& column : columns) {
            print(&column == &columns.front() ? "" : "\n");
            printLens(question, column, followed.front());
        }
        return;
    }
    Json result{{"position", question.position()},
                {"target", followed.front()},
                {"layers", lensJson(columns.back())},
                {"replay_ms", replayed.replayMilliseconds},
                {"lens_ms", milliseconds}};
    for (const LensColumn& column : std::span(columns).first(from ? columns.size() : 0)) {
        result["grid"].push_back({{"position", column.position}, {"layers", lensJson(column)}});
    }
    printJson(result);
}

} // namespace

Command lensCommand() {
    const Options own{{"--target", "ID", "The token to follow through the layers (default: the likeliest)"},
                      {"--top", "N", "How many guesses to give for each layer (default: 5)"},
                      {"--from", "N", "Also read every position from this one up to --token"}};
    return {"lens", "Show what the model would predict if it stopped after each layer",
            replayOptions(own, "Also write each guess as a row of a table"), runLens};
}

} // namespace lamella::cli
