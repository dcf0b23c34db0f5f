#pragma once

#include "session/model.h"
#include "session/trace.h"

#include <cstdint>
#include <span>
#include <vector>

namespace lamella {

/// A number of the trace as a sum of products: `total` is the terms, plus `bias`, plus `rounding`.
struct ExplainedSum {
    std::vector<float> left;
    std::vector<float> right;
    double divisor = 1;
    /// `left[i] * right[i] / divisor`.
    std::vector<float> terms;
    double bias = 0;
    /// What the device's number formats and order of summing leave over.
    double rounding = 0;
    float total = 0;

    /// Of the terms that are not among the distinct indices in `listed`.
    double sumWithout(std::span<const std::uint32_t> listed) const;
};

/// The score that `head` gives to position `source`, from its query and that position's key after RoPE.
ExplainedSum explainScore(const Trace& trace, std::uint32_t layer, std::uint32_t head, std::uint32_t source,
                          std::span<const float> key);

/// Value `index` of the Query, Key or Value tap, from its row of weights and the normalised stream.
ExplainedSum explainProjection(const Model& model, const Trace& trace, TapId tap, std::uint32_t index);

} // namespace lamella
