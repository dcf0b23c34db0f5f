#pragma once

#include "program/probe.h"

#include <span>

// How much of a value is left after the edits on it.
namespace lamella {

/// Whether a tap is the residual stream itself, so that an edit of it acts on all that was written before.
inline bool isOnStream(Tap tap) {
    return tap == Tap::Embedding || tap == Tap::ResidualIn || tap == Tap::ResidualMid ||
           tap == Tap::ResidualOut;
}

inline float keptBy(const Probe& edit) {
    if (edit.kind == ProbeKind::Scale) {
        return edit.factor;
    }
    return edit.kind == ProbeKind::Zero || edit.kind == ProbeKind::Replace ? 0 : 1;
}

/// By all of `edits` that act on one head or value of a tap.
inline float keptBy(std::span<const Probe> edits, TapId at, std::uint32_t position, std::uint32_t unit) {
    float kept = 1;
    for (const Probe& edit : edits) {
        if (edit.at == at && edit.positions.contains(position) && edit.unit.value_or(unit) == unit) {
            kept *= keptBy(edit);
        }
    }
    return kept;
}

} // namespace lamella
