#pragma once

#include "session/session.h"

#include <map>
#include <set>

namespace lamella {

/// One position in one layer. The shares are those of flow_shares.h.
struct FlowNode {
    struct Source {
        std::uint32_t position = 0;
        float share = 0;
        /// The one that brought most.
        std::uint32_t head = 0;
    };
    /// Of the stream after attention, with the sources.
    float kept = 0;
    /// Those of at least `FlowGraph::leastShare`, largest first.
    std::vector<Source> sources;
    float otherSources = 0;
    /// Of the layer's output.
    float feedForward = 0;

    /// Of all sources but the first `count`.
    float shareAfter(std::size_t count) const;
};

/// The routes that led to one position's prediction.
struct FlowGraph {
    /// The range of thresholds, and the usual one.
    static constexpr float leastShare = 0.005F;
    static constexpr float usualShare = 0.03F;
    static constexpr float mostShare = 0.2F;
    /// Each costs a replay.
    static constexpr std::size_t mostPositions = 32;

    std::uint32_t position = 0;
    /// A link is followed if it has this share, and between two positions only if it also carries the square
    /// of it.
    float threshold = usualShare;
    /// For each layer, by position. They are filled from the last layer down.
    std::vector<std::map<std::uint32_t, FlowNode>> layers;
};

/// Grows the graph back from the last layer: each position that a route reaches is replayed, the strongest
/// first. `grown` sees it after each layer. Progress is in layers times the stream's width, and between two
/// reports the Session is free for other work.
FlowGraph traceFlow(Session& session, Sequence& sequence, std::span<const TokenId> tokens,
                    std::uint32_t position, float threshold,
                    const std::function<void(const FlowGraph&)>& grown = {}, const Progress& progress = {});

/// The multiply-adds that `traceFlow` does on the host, at most.
double flowMultiplyAdds(const ModelSpec& spec, std::uint32_t position);

struct FlowEdge {
    enum class Kind : std::uint8_t { Stream, Attention, FeedForward };
    Kind kind = Kind::Stream;
    std::uint32_t layer = 0;
    /// They differ only for attention.
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    /// Of the sum that it goes into.
    float share = 0;
    /// Of the prediction: the product of the shares along a route, summed over the routes through this edge.
    float carried = 0;
    /// Attention's strongest.
    std::uint32_t head = 0;
};

/// "stream", "attention" or "ffn".
std::string_view nameOf(FlowEdge::Kind kind);

/// What is left of a graph at a threshold.
struct FlowRoutes {
    /// From the last layer down. A `Stream` edge passes a layer's attention by.
    std::vector<FlowEdge> edges;
    /// The layers and positions whose output a route reaches, but which were not replayed.
    std::set<std::pair<std::uint32_t, std::uint32_t>> openEnds;
    /// All that an edge touches, in order.
    std::vector<std::uint32_t> positions;

    /// The edges between two positions that carry most, in that order.
    std::vector<FlowEdge> strongestLinks(std::size_t count) const;
};
FlowRoutes routesOf(const FlowGraph& graph, float threshold);

} // namespace lamella
