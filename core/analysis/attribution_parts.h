#pragma once

#include "analysis/attribution.h"
#include "session/session.h"

// An Attribution taken further apart: into heads and their source tokens, and into neurons.
namespace lamella {

struct HeadPushes {
    std::uint32_t heads = 0;
    /// Layers x heads, for the layers that have been read.
    std::vector<float> pushes;
    /// For each of those layers, heads x head size. A head's push is the dot product of its z with its row.
    std::vector<std::vector<float>> directions;

    std::span<const float> ofLayer(std::uint32_t layer) const {
        return std::span(pushes).subspan(std::size_t{layer} * heads, heads);
    }
};

/// Reads every layer's output projection once. Progress is in layers.
HeadPushes headPushesOf(const Model& model, const Trace& trace, const Attribution& attribution,
                        const Progress& progress = {});

/// The terms that add up to a goal.
struct AttributionSum {
    double embedding = 0;
    double heads = 0;
    double feedForward = 0;
    /// Of the vectors that edits put in.
    double added = 0;
    /// What the others leave of `total`.
    double rounding = 0;
    /// From the model's own logits.
    double total = 0;
};
AttributionSum sumOf(const Trace& trace, const LogitGoal& goal, const Attribution& attribution,
                     const HeadPushes& heads);

/// Each neuron's activation times its column of W_down. Reads that matrix.
std::vector<float> neuronPushesOf(const Model& model, const Trace& trace, const Attribution& attribution,
                                  std::uint32_t layer, const Progress& progress = {});

/// One KV head's values at every position up to the trace's, which `sequence` need not hold itself.
std::vector<float> valuesUpTo(Session& session, const Sequence& sequence, const Trace& trace,
                              std::uint32_t layer, std::uint32_t kvHead);

/// A head's push, split by the position that it came from: the attention weight times that position's value.
std::vector<float> sourcePushesOf(Session& session, const Sequence& sequence, const Trace& trace,
                                  const HeadPushes& heads, std::uint32_t layer, std::uint32_t head);

/// The same, summed over all heads.
struct SourceTotals {
    std::vector<float> pushes;
    /// For each position, the head that brought most from it, as `layer * heads + head`.
    std::vector<std::uint32_t> carriers;
};
/// Reads all the cached values, a KV head at a time. Progress is in layers.
SourceTotals sourceTotalsOf(Session& session, const Sequence& sequence, const Trace& trace,
                            const HeadPushes& heads, const Progress& progress = {});

} // namespace lamella
