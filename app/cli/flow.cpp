#include "analysis/why_tables.h"
#include "base/timing.h"
#include "base/units.h"
#include "cli/replayed_token.h"
#include "cli/task.h"
#include "cli/terminal.h"

#include <algorithm>

namespace lamella::cli {
namespace {

void printStrongestLinks(const TokenQuestion& question, const FlowRoutes& routes) {
    constexpr std::size_t listed = 15;
    if (routes.positions.size() == 1) {
        return print(fmt::format("No link leads to position {} from another token.\n", question.position()));
    }
    print(fmt::format("{} links among {} tokens lead to position {}. The strongest between two tokens:\n\n",
                      formatCount(routes.edges.size()), formatCount(routes.positions.size()),
                      question.position()));
    const auto named = [&](std::uint32_t position) {
        return fmt::format("{} {}", position, question.quoted(question.tokens[position]));
    };
    std::vector<Row> rows{{"Carries", "Share", "Head", "From", "To"}};
    for (const FlowEdge& link : routes.strongestLinks(listed)) {
        rows.push_back({formatPercent(link.carried), formatPercent(link.share),
                        fmt::format("{}.{}", link.layer, link.head), named(link.from), named(link.to)});
    }
    printTable(">>><<", rows);
}

void runFlow(const Arguments& arguments) {
    const float threshold = arguments.number("--threshold").value_or(FlowGraph::usualShare);
    if (!(threshold >= FlowGraph::leastShare && threshold <= FlowGraph::mostShare)) {
        refuseValue("--threshold", *arguments.text("--threshold"),
                    fmt::format("a share from {} to {}", FlowGraph::leastShare, FlowGraph::mostShare));
    }
    const TokenQuestion question(arguments);
    ReplayedToken replayed(question);
    Task task("Tracing", formatCount);
    FlowRoutes routes;
    const double milliseconds = millisecondsFor([&] {
        routes = routesOf(traceFlow(replayed.session, replayed.sequence, question.tokens, question.position(),
                                    threshold, {}, task.progress()),
                          threshold);
    });
    task.hideBar();

    if (const auto file = arguments.text("--csv")) {
        flowTable(question.model->tokenizer, question.tokens, routes).save(*file);
    }
    if (!wantsJson(arguments)) {
        printStrongestLinks(question, routes);
        return;
    }
    Json edges = Json::array();
    for (const FlowEdge& edge : routes.edges) {
        edges.push_back({{"kind", nameOf(edge.kind)},
                         {"layer", edge.layer},
                         {"from", edge.from},
                         {"to", edge.to},
                         {"head", edge.kind == FlowEdge::Kind::Attention ? Json(edge.head) : Json()},
                         {"share", edge.share},
                         {"carried", edge.carried}});
    }
    Json ends = Json::array();
    for (const auto& [layer, position] : routes.openEnds) {
        ends.push_back({{"layer", layer}, {"position", position}});
    }
    printJson({{"position", question.position()},
               {"edges", edges},
               {"open_ends", ends},
               {"flow_ms", milliseconds}});
}

} // namespace

Command flowCommand() {
    const Options own{{"--threshold", "SHARE", "Follow only links of at least this share (default: 0.03)"}};
    return {"flow", "Trace the routes over tokens and layers that carried a prediction",
            replayOptions(own, "Also write each link as a row of a table"), runFlow};
}

} // namespace lamella::cli
