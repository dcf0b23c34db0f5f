#include "analysis/compared_settings.h"
#include "analysis/comparison.h"
#include "analysis/drift.h"
#include "base/units.h"
#include "cli/input.h"
#include "cli/model_options.h"
#include "cli/pair_options.h"
#include "cli/report.h"
#include "cli/task.h"
#include "cli/terminal.h"

namespace lamella::cli {
namespace {

Json comparisonJson(const Comparison& comparison, const std::vector<ComparedSetting>& settings) {
    const ComparisonSummary summary = summaryOf(comparison);
    Json json{{"ids", comparison.tokens},
              {"kl", Json::array()},
              {"first_difference", summary.firstDifference ? Json(*summary.firstDifference) : Json()},
              {"mean_kl", summary.meanKl},
              {"agreement", summary.agreement},
              {"differences", Json::array()}};
    for (const ComparedPosition& at : comparison.positions) {
        json["kl"].push_back(at.kl);
    }
    for (const ComparedSetting& setting : settings) {
        if (setting.differs()) {
            json["differences"].push_back(
                {{"setting", setting.name}, {"a", setting.value.first}, {"b", setting.value.second}});
        }
    }
    for (const Side side : bothSides) {
        Json& own = json[side == Side::First ? "a" : "b"];
        own = {{"top_ids", Json::array()},
               {"logprobs", Json::array()},
               {"perplexity", summary.perplexity ? Json((*summary.perplexity)[side]) : Json()}};
        for (const ComparedPosition& at : comparison.positions) {
            own["top_ids"].push_back(at.likeliest[side].id);
            if (at.nextLogProbability) {
                own["logprobs"].push_back((*at.nextLogProbability)[side]);
            }
        }
    }
    return json;
}

Json driftJson(const Drift& drift) {
    Json json{{"position", drift.position},
              {"first", drift.first ? Json(nameOf(drift.first->at)) : Json()},
              {"tensors", Json::object()}};
    for (const Drift::Step& step : drift.steps) {
        json["tensors"][nameOf(step.at)] = step.difference;
    }
    return json;
}

void printComparedSettings(const std::vector<ComparedSetting>& settings, const ModelPair& pair) {
    std::vector<Row> rows{{"", "A", "B"},
                          {"Model", pair.model(Side::First).name, pair.model(Side::Second).name}};
    for (const ComparedSetting& setting : settings) {
        if (setting.differs()) {
            rows.push_back({setting.name, setting.value.first, setting.value.second});
        }
    }
    printTable("<<<", rows);
    print(rows.size() == 2 ? "Their configurations are the same.\n\n" : "\n");
}

void printComparison(const Comparison& comparison, const Tokenizer& tokenizer) {
    const auto quoted = [&](TokenId id) { return quotedPiece(tokenizer.displayPiece(id)); };
    std::vector<Row> rows{{"Position", "Token", "KL", "A expects", "", "B expects", ""}};
    for (std::size_t position = 0; position < comparison.tokens.size(); ++position) {
        const ComparedPosition& at = comparison.positions[position];
        Row& row = rows.emplace_back(
            Row{std::to_string(position), quoted(comparison.tokens[position]), fmt::format("{:.6f}", at.kl)});
        for (const Side side : bothSides) {
            row.push_back(quoted(at.likeliest[side].id));
            row.push_back(formatPercent(at.likeliest[side].probability[side]));
        }
    }
    printTable("><><><>", rows);
    const ComparisonSummary summary = summaryOf(comparison);
    print(
        fmt::format("\nMean KL {:.4g} nats, highest at position {}.\n", summary.meanKl, summary.highestKlAt));
    print(summary.firstDifference
              ? fmt::format("The likeliest token is the same at {} of positions, and first differs at {}.\n",
                            formatPercent(summary.agreement), *summary.firstDifference)
              : "The likeliest token is the same at every position.\n");
    if (summary.perplexity) {
        print(fmt::format("Perplexity {:.4f} for A and {:.4f} for B.\n", summary.perplexity->first,
                          summary.perplexity->second));
    }
}

void printDrift(const std::optional<Drift>& drift) {
    if (!drift) {
        return print("Their shapes differ, so their values cannot be compared layer by layer.\n");
    }
    if (!drift->first) {
        return print(fmt::format("At position {} their values agree in every layer.\n", drift->position));
    }
    print(fmt::format("At position {} their values first differ at {} ({}), by {:.3g}%.\n", drift->position,
                      nameOf(drift->first->at), infoOf(drift->first->at.tap).caption,
                      100 * drift->first->difference));
    if (const auto& growth = drift->steepest) {
        print(fmt::format("The residual streams part most in the {} of layer {}, from {:.3g}% to {:.3g}%.\n",
                          growth->isFeedForward ? "FFN" : "attention", growth->layer, 100 * growth->before,
                          100 * growth->after));
    }
}

void runCompare(const Arguments& arguments) {
    const SessionOptions options = readDeviceOptions(arguments);
    const auto secondCache = arguments.choice("--kv-type-b", cacheTypes);
    const auto traced = arguments.count("--token");
    const Input input(arguments);

    const auto first = openModelNamed(arguments, "MODEL_A", input.tokenizerNeed());
    const bool isSame = arguments.text("MODEL_A") == arguments.text("MODEL_B");
    const BySide<ModelSetup> setups{
        {first, options},
        {isSame ? first : openModelNamed(arguments, "MODEL_B", input.tokenizerNeed()),
         secondCache ? withCacheType(options, *secondCache) : options}};
    const Tokenizer& tokenizer = setups.first.model->tokenizer;
    const Tokens tokens = input.idsFor(*setups.first.model);
    const std::uint32_t position = traced.value_or(tokens.size() - 1);
    requireIndex("position", position, tokens.size());
    ModelPair pair = startPair(arguments, setups, tokens.size());
    Task task("Comparing", formatCount);
    const Comparison comparison = compareModels(pair, tokens, task.progress());
    const std::optional<Drift> drift = driftAt(pair, tokens, position, task.progress());
    task.hideBar();

    if (const auto path = arguments.text("--csv")) {
        tableOf(comparison, tokenizer).save(*path);
    }
    if (wantsJson(arguments)) {
        Json json = comparisonJson(comparison, settingsOf(setups));
        json["drift"] = drift ? driftJson(*drift) : Json();
        json["in_turn"] = pair.loading() == Loading::InTurn;
        printJson(json);
    } else {
        printComparedSettings(settingsOf(setups), pair);
        printComparison(comparison, tokenizer);
        printDrift(drift);
    }
}

} // namespace

Command compareCommand() {
    const Options own{{"--kv-type-b", "TYPE", "B's cache format (default: the same as A's)"},
                      {"--token", "N", "The position to follow through the layers (default: the last)"}};
    return {"compare",
            "Show where two models, or two settings, disagree about the same tokens",
            {twoModelOptions({"MODEL_A", "The model whose tokenizer and template make the tokens"},
                             {"MODEL_B", "The model to compare it with; it may be the same"}),
             inputOptions(), own, csvOption(), inTurnOption(), deviceOptions(), jsonOption()},
            runCompare};
}

} // namespace lamella::cli
