#include "flow_graph.h"

#include "base/units.h"
#include "base/wording.h"
#include "flow_shares.h"
#include "statistics.h"

#include <algorithm>
#include <cmath>

namespace lamella {
namespace {

/// By position, the share of the prediction that passes through a layer's output.
using FlowFront = std::map<std::uint32_t, float>;

/// Adds a node's edges, and what they carry to the layer below.
void followNode(const FlowNode& node, std::uint32_t layer, std::uint32_t position, float carried,
                float threshold, std::vector<FlowEdge>& edges, FlowFront& below) {
    const auto add = [&](FlowEdge::Kind kind, std::uint32_t from, float share, std::uint32_t head) {
        // Early layers have strong links everywhere, most of which lead to next to nothing.
        if (share >= threshold && (from == position || carried * share >= threshold * threshold)) {
            edges.push_back({kind, layer, from, position, share, carried * share, head});
            // The FFN reads this layer's own stream, so all that is carried goes on through attention's sum.
            if (kind != FlowEdge::Kind::FeedForward) {
                below[from] += carried * share;
            }
        }
    };
    add(FlowEdge::Kind::FeedForward, position, node.feedForward, 0);
    add(FlowEdge::Kind::Stream, position, node.kept, 0);
    for (const FlowNode::Source& source : node.sources) {
        add(FlowEdge::Kind::Attention, source.position, source.share, source.head);
    }
}

FlowNode flowNodeOf(const FlowShares& shares) {
    if (!areFinite(shares.sources) || !std::isfinite(shares.feedForward)) {
        throw Error(Core::tr("The flow cannot be traced: the model's numbers are not finite."),
                    Core::tr("The Block page shows where they overflow."));
    }
    FlowNode node{.kept = shares.kept, .feedForward = shares.feedForward};
    for (std::uint32_t source = 0; source < shares.sources.size(); ++source) {
        if (shares.sources[source] >= FlowGraph::leastShare) {
            node.sources.push_back({source, shares.sources[source], shares.carriers[source]});
        } else {
            node.otherSources += shares.sources[source];
        }
    }
    std::ranges::stable_sort(node.sources, std::greater<>(), &FlowNode::Source::share);
    return node;
}

/// Replays positions, and keeps a band of layers of each: as many as fit a fixed number of bytes.
class FlowReplays {
public:
    FlowReplays(Session& session, Sequence& sequence, std::span<const TokenId> tokens, std::uint32_t position)
        : session_(session), sequence_(sequence), tokens_(tokens) {
        const ModelSpec& spec = session.model().spec;
        const std::uint64_t floatsPerLayer =
            2ULL * spec.heads * (position + 1) + 3ULL * spec.ffn + 12ULL * spec.hidden;
        bandLayers_ = std::clamp<std::uint64_t>(
            512 * mebibyte / (FlowGraph::mostPositions * floatsPerLayer * sizeof(float)), 1, spec.layers);
    }

    /// Of the positions of `front` that there is room for.
    std::vector<Trace> at(std::uint32_t layer, const FlowFront& front, const Progress& progress) {
        if (!band_.contains(layer)) {
            band_ = {layer + 1 - std::min(layer + 1, bandLayers_), layer + 1};
            kept_.clear();
        }
        std::vector<std::pair<std::uint32_t, float>> order(front.begin(), front.end());
        std::ranges::stable_sort(order, std::greater<>(), &std::pair<std::uint32_t, float>::second);
        std::vector<Trace> traces;
        for (const auto& [position, carried] : order) {
            if (followed_.size() < FlowGraph::mostPositions) {
                followed_.insert(position);
            }
            if (followed_.contains(position)) {
                if (!kept_.contains(position)) {
                    kept_[position] =
                        session_.inspect(sequence_, tokens_, position, band_, {.stop = progress.stop});
                    progress.report(0, 1);
                }
                traces.push_back(kept_[position]);
            }
        }
        return traces;
    }

private:
    Session& session_;
    Sequence& sequence_;
    std::span<const TokenId> tokens_;
    std::uint32_t bandLayers_ = 1;
    Range band_{0, 0};
    std::set<std::uint32_t> followed_;
    std::map<std::uint32_t, Trace> kept_;
};

} // namespace

float FlowNode::shareAfter(std::size_t count) const {
    float share = otherSources;
    for (const Source& source : std::span(sources).subspan(count)) {
        share += source.share;
    }
    return share;
}

FlowGraph traceFlow(Session& session, Sequence& sequence, std::span<const TokenId> tokens,
                    std::uint32_t position, float threshold,
                    const std::function<void(const FlowGraph&)>& grown, const Progress& progress) {
    const ModelSpec& spec = session.model().spec;
    // A fork, which stays as it is whatever other work does to `sequence`.
    Sequence fork = sequence;
    FlowReplays replays(session, fork, tokens, position);
    FlowGraph graph{position, threshold};
    graph.layers.resize(spec.layers);
    FlowFront front{{position, 1}};
    for (std::uint32_t layer = spec.layers; layer-- > 0;) {
        const Progress within{[&](std::uint64_t done, std::uint64_t) {
                                  progress.report(std::uint64_t{spec.layers - 1 - layer} * spec.hidden + done,
                                                  std::uint64_t{spec.layers} * spec.hidden);
                              },
                              progress.stop};
        const std::vector<Trace> traces = replays.at(layer, front, within);
        if (traces.empty()) {
            break;
        }
        const std::vector<FlowShares> shares = flowSharesOf(session, fork, layer, traces, within);
        FlowFront below;
        std::vector<FlowEdge> edges;
        for (std::size_t index = 0; index < traces.size(); ++index) {
            const std::uint32_t at = traces[index].position;
            graph.layers[layer][at] = flowNodeOf(shares[index]);
            followNode(graph.layers[layer][at], layer, at, front[at], threshold, edges, below);
        }
        front = std::move(below);
        if (grown) {
            grown(graph);
        }
    }
    return graph;
}

double flowMultiplyAdds(const ModelSpec& spec, std::uint32_t position) {
    const double length = position + 1.0;
    return length * spec.layers * spec.heads * spec.hidden *
           (spec.headDim + 2 * std::min<double>(length, FlowGraph::mostPositions));
}

std::string_view nameOf(FlowEdge::Kind kind) {
    return kind == FlowEdge::Kind::Stream      ? "stream"
           : kind == FlowEdge::Kind::Attention ? "attention"
                                               : "ffn";
}

std::vector<FlowEdge> FlowRoutes::strongestLinks(std::size_t count) const {
    std::vector<FlowEdge> links = edges;
    std::erase_if(links, [](const FlowEdge& edge) { return edge.from == edge.to; });
    std::ranges::stable_sort(links, std::greater<>(), &FlowEdge::carried);
    links.resize(std::min(links.size(), count));
    return links;
}

FlowRoutes routesOf(const FlowGraph& graph, float threshold) {
    FlowRoutes routes;
    std::set<std::uint32_t> touched{graph.position};
    FlowFront front{{graph.position, 1}};
    for (auto layer = static_cast<std::uint32_t>(graph.layers.size()); layer-- > 0;) {
        FlowFront below;
        for (const auto& [position, carried] : front) {
            if (const auto node = graph.layers[layer].find(position); node != graph.layers[layer].end()) {
                followNode(node->second, layer, position, carried, threshold, routes.edges, below);
            } else {
                routes.openEnds.emplace(layer, position);
            }
        }
        front = std::move(below);
    }
    for (const FlowEdge& edge : routes.edges) {
        touched.insert(edge.from);
    }
    routes.positions.assign(touched.begin(), touched.end());
    return routes;
}

} // namespace lamella
