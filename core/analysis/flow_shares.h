#pragma once

#include "session/session.h"

#include <vector>

// Information flow as Ferrando and Voita define it (arXiv 2403.00824). In a sum y, a part z scores
// max(L1(y) - L1(y - z), 1e-5), and the scores of a sum's parts are scaled to add up to 1.
namespace lamella {

/// What one position's stream is made of, in one layer.
struct FlowShares {
    /// Of the stream after attention, with `sources`.
    float kept = 0;
    /// For each position up to this one, summed over the heads.
    std::vector<float> sources;
    /// For each of those, the head that brought most.
    std::vector<std::uint32_t> carriers;
    /// Of the layer's output. The rest is the stream after attention.
    float feedForward = 0;
};

/// For each of `traces`, which hold `layer`. No head's output for
/// a source is held for longer than it takes to score it, so memory is linear in the context. Progress is in
/// the stream's dimensions.
std::vector<FlowShares> flowSharesOf(Session& session, const Sequence& sequence, std::uint32_t layer,
                                     std::span<const Trace> traces, const Progress& progress = {});

} // namespace lamella
