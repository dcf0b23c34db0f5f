#pragma once

#include "program/operation.h"

#include <vector>

namespace lamella {

enum class PassKind : std::uint8_t {
    /// A few rows, each from any sequence, bound by reading the weights.
    Decode,
    /// Consecutive rows of one sequence, or a run of them from each of several, bound by arithmetic.
    Prefill,
};

struct Rotary {
    /// Radians a position, for each pair.
    std::vector<float> frequencies;
    /// Multiplies whatever is turned.
    float magnitude = 1;

    /// Writes each pair's cosine and sine, times the magnitude.
    void turnsAt(std::uint32_t position, float* turns) const;
};

struct TensorShape {
    /// Values in a row; with `perPosition`, that many for each position up to the row's.
    std::uint32_t columns = 0;
    bool perPosition = false;
};

struct Capture {
    TapId at;
    TensorId tensor = 0;
};

/// A forward pass as data. It computes nothing: back ends run it, and the planner sizes it.
struct Program {
    PassKind kind = PassKind::Decode;
    HeadShape headShape;
    Rotary rotary;
    std::vector<TensorShape> tensors;
    std::vector<Operation> operations;
    /// The results of a pass.
    std::vector<Capture> captures;
    /// The first tap that each tensor passes, captured or not, in the order of the tensors.
    std::vector<Capture> labels;
    /// The probes' data, as 32-bit words.
    std::vector<std::uint32_t> constants;
};

} // namespace lamella
