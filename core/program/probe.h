#pragma once

#include "program/tap.h"

#include <optional>
#include <vector>

namespace lamella {

enum class ProbeKind : std::uint8_t {
    Capture,
    Zero,
    Scale,
    Add,
    Replace,
    /// On `Tap::Scores`: masks `positions` from the later tokens, before softmax.
    Hide,
};

struct Probe {
    ProbeKind kind = ProbeKind::Capture;
    TapId at;
    Range positions;
    /// A head where the tap has heads, else one value. All of them when empty.
    std::optional<std::uint32_t> unit;
    float factor = 1;
    /// For Add and Replace: as many values as are edited at one position.
    std::vector<float> values;
    /// For Hide: a position is hidden from the tokens that stand at least this far after it.
    std::uint32_t reach = 1;

    bool operator==(const Probe&) const = default;
};

/// Zeroes a head's output at every position.
inline Probe ablation(std::uint32_t layer, std::uint32_t head) {
    return {.kind = ProbeKind::Zero, .at = {Tap::Mixed, layer}, .unit = head};
}

} // namespace lamella
