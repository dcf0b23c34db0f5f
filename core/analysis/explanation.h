#pragma once

#include "analysis/explained_sum.h"
#include "program/probe.h"
#include "session/model.h"
#include "session/trace.h"

namespace lamella {

/// How one number of a trace came from the numbers before it.
struct Explanation {
    ExplainedSum sum;
    /// Where `sum` divides by what all its neighbours make together: an rms, or softmax's total.
    std::string divisorName;
    /// The sum behind that divisor.
    std::optional<ExplainedSum> divisorSum;
    /// A score or weight outside the sliding window, or hidden by an edit. It has no terms.
    bool isMasked = false;
};

/// Reads one KV head's keys or values at some positions, row after row.
using CacheReader = std::function<std::vector<float>(std::uint32_t layer, std::uint32_t kvHead, bool values,
                                                     Range positions)>;

/// Whether `explain` calls its reader.
bool needsCache(const ModelSpec& spec, const Trace& trace, const TraceCell& cell);

/// Any cell of a trace that has every layer. It reads at most one row of weights. What `edits` did to
/// the cell is a term of its own.
Explanation explain(const Model& model, const Trace& trace, const TraceCell& cell,
                    const CacheReader& cache = {}, std::span<const Probe> edits = {});

/// A score's terms, added up for each of RoPE's pairs.
std::vector<float> termsByPair(const ExplainedSum& score);

} // namespace lamella
