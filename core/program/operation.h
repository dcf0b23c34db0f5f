#pragma once

#include "program/tap.h"

#include <array>
#include <optional>
#include <variant>
#include <vector>

// Each operation works on every row of a pass, a row being one token. A tensor is written once.
namespace lamella {

using TensorId = std::uint32_t;
/// An index into the model's list of weights.
using WeightIndex = std::uint32_t;

struct HeadShape {
    std::uint32_t heads = 0;
    std::uint32_t kvHeads = 0;
    std::uint32_t headDim = 0;
};

namespace op {

/// Rows that come with the pass.
struct Supply {
    TensorId out;
};

struct Embed {
    WeightIndex table;
    TensorId out;
};

struct RmsNorm {
    TensorId in;
    WeightIndex gain;
    float epsilon;
    /// How many values are normalised together: the row, or one head.
    std::uint32_t width;
    TensorId out;
};

struct MatMul {
    TensorId in;
    WeightIndex matrix;
    std::optional<WeightIndex> bias;
    TensorId out;
};

/// Turns each head's pairs `(i, i + headDim / 2)` by the row's position.
struct Rope {
    TensorId in;
    TensorId out;
};

/// Writes the row's K and V to its own page.
struct Store {
    TensorId key;
    TensorId value;
    std::uint32_t layer;
};

/// Over the cache, up to the row's own position, which is never masked.
struct Attend {
    TensorId query;
    std::uint32_t layer;
    /// How many positions are seen; 0 for all.
    std::uint32_t window;
    /// Where the hidden ranges' `begin, end, reach` triples are among the program's constants.
    Range hidden;
    TensorId scores;
    TensorId pattern;
    TensorId out;
};

struct Add {
    TensorId left;
    TensorId right;
    TensorId out;
};

struct SwiGlu {
    TensorId gate;
    TensorId up;
    TensorId out;
};

/// Inside the ranges, `in * factor + values`, where a factor of 0 also clears a NaN. Elsewhere `in`.
struct Edit {
    TensorId in;
    Range positions;
    Range columns;
    float factor;
    /// Where the values start among the program's constants.
    std::optional<std::uint32_t> values;
    TensorId out;
};

// A fused operation is defined by the plain ones it holds. It can still write any tensor between them.

struct RotateAndStore {
    /// Of each query head and each key head, before they are turned.
    std::optional<std::array<RmsNorm, 2>> norms;
    Rope query;
    Rope key;
    Store store;
};

/// Products of one input, with what comes straight before and after them.
struct Projection {
    std::optional<RmsNorm> norm;
    std::vector<MatMul> products;
    std::variant<std::monostate, Add, SwiGlu, RotateAndStore> finish;
};

} // namespace op

using Operation = std::variant<op::Supply, op::Embed, op::RmsNorm, op::MatMul, op::Rope, op::Store,
                               op::Attend, op::Add, op::SwiGlu, op::Edit, op::RotateAndStore, op::Projection>;

/// `reads` leaves out what a fused operation writes for itself.
struct Uses {
    std::vector<TensorId> reads;
    std::vector<TensorId> writes;
};
Uses usesOf(const Operation& operation);

} // namespace lamella
