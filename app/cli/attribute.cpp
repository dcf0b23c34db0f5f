#include "analysis/statistics.h"
#include "analysis/why_tables.h"
#include "base/timing.h"
#include "base/units.h"
#include "cli/replayed_token.h"
#include "cli/task.h"
#include "cli/terminal.h"

namespace lamella::cli {
namespace {

constexpr std::size_t listedPushes = 8;

/// A table of the largest pushes. `name` gives the cells that stand beside one.
void printPushes(const Row& headings, std::string_view alignment, std::span<const float> pushes,
                 const std::function<Row(std::uint32_t)>& name) {
    std::vector<Row> rows{headings};
    for (const std::uint32_t index : strongest(pushes, listedPushes)) {
        rows.push_back(name(index));
        rows.back().insert(rows.back().begin(), fmt::format("{:+.3f}", pushes[index]));
    }
    print("\n");
    printTable(alignment, rows);
}

void printSum(const TokenQuestion& question, const LogitGoal& goal, const AttributionSum& sum) {
    print(fmt::format("Reading {} at position {}\n\n", question.quoted(question.tokens.back()),
                      question.position()));
    const auto line = [](double value, const std::string& name) {
        return Row{fmt::format("{:+.3f}", value), name};
    };
    std::vector<Row> rows{line(sum.embedding, "embedding"), line(sum.heads, "heads"),
                          line(sum.feedForward, "FFNs")};
    if (sum.added != 0) {
        rows.push_back(line(sum.added, "steering"));
    }
    rows.push_back(line(sum.rounding, "rounding"));
    rows.push_back(line(sum.total, goal.against
                                       ? fmt::format("= the lead of {} over {}", question.quoted(goal.target),
                                                     question.quoted(*goal.against))
                                       : "= the logit of " + question.quoted(goal.target)));
    printTable("><", rows);
}

void runAttribute(const Arguments& arguments) {
    const auto headText = arguments.text("--head");
    const auto head = headText ? std::optional(parseHead("--head", *headText)) : std::nullopt;
    if (head && arguments.has("--sources")) {
        throw UsageError("Give --sources for all heads, or --head for one, but not both.");
    }
    const auto ffn = arguments.count("--ffn");
    const TokenQuestion question(arguments);
    const Model& model = *question.model;
    const auto target = question.token(arguments, "--target");
    const auto against = question.token(arguments, "--against");
    checkEdits({head.value_or(ModelEdit()), feedForwardEdit(ffn.value_or(0))}, model.spec);

    ReplayedToken replayed(question);
    const Trace& trace = replayed.trace;
    // It refuses logits that are not finite.
    const TokenId best = likeliest(trace.at(Tap::Logits).values, 1).front().id;
    const LogitGoal goal{target.value_or(best), against};
    Task task("Reading the heads", formatCount);
    Attribution attribution;
    HeadPushes heads;
    const double milliseconds = millisecondsFor([&] {
        attribution = attribute(model, trace, goal, replayed.sequence.edits());
        heads = headPushesOf(model, trace, attribution, task.progress());
    });
    const AttributionSum sum = sumOf(trace, goal, attribution, heads);
    const std::vector<float> sources =
        head ? sourcePushesOf(replayed.session, replayed.sequence, trace, heads, head->layer, head->unit)
        : arguments.has("--sources")
            ? sourceTotalsOf(replayed.session, replayed.sequence, trace, heads, task.progress()).pushes
            : std::vector<float>();
    const std::vector<float> neurons =
        ffn ? neuronPushesOf(model, trace, attribution, *ffn, task.progress()) : std::vector<float>();
    task.hideBar();

    if (const auto file = arguments.text("--csv")) {
        attributionTable(attribution, heads, sum).save(*file);
    }
    if (wantsJson(arguments)) {
        Json result{{"position", question.position()},
                    {"target", goal.target},
                    {"against", against ? Json(*against) : Json()},
                    {"logit", sum.total},
                    {"embedding", sum.embedding},
                    {"heads", jsonRows(heads.pushes, heads.heads)},
                    {"ffn", attribution.feedForward},
                    {"steering", sum.added},
                    {"rounding", sum.rounding},
                    {"sources", sources.empty() ? Json() : Json(sources)},
                    {"neurons", neurons.empty() ? Json() : Json(neurons)},
                    {"replay_ms", replayed.replayMilliseconds},
                    {"attribute_ms", milliseconds}};
        printJson(result);
        return;
    }
    printSum(question, goal, sum);
    printPushes({"Push", "Head"}, "><", heads.pushes, [&](std::uint32_t index) {
        return Row{fmt::format("{}.{}", index / heads.heads, index % heads.heads)};
    });
    printPushes({"Push", "FFN of layer"}, "><", attribution.feedForward,
                [](std::uint32_t layer) { return Row{std::to_string(layer)}; });
    if (!sources.empty()) {
        printPushes(
            {"Push", "Position", head ? "Token, through head " + *headText : "Token, through all heads"},
            ">><", sources, [&](std::uint32_t source) {
                return Row{std::to_string(source), question.quoted(question.tokens[source])};
            });
    }
    if (ffn) {
        printPushes({"Push", fmt::format("Neuron of layer {}", *ffn)}, "><", neurons,
                    [](std::uint32_t neuron) { return Row{std::to_string(neuron)}; });
    }
}

} // namespace

Command attributeCommand() {
    const Options own{{"--target", "ID", "The token whose logit is explained (default: the likeliest)"},
                      {"--against", "ID", "Explain how far that logit lies above this token's"},
                      {"--sources", "", "Also split all the heads' push by source token"},
                      {"--head", "L.H", "Split only this head's push by source token"},
                      {"--ffn", "L", "Also split this layer's FFN by neuron"}};
    return {"attribute", "Show how much the embedding, each head and each FFN add to a logit",
            replayOptions(own, "Also write each part's push as a row of a table"), runAttribute};
}

} // namespace lamella::cli
