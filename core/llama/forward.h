#pragma once

#include "llama/model_spec.h"
#include "program/probe.h"
#include "program/program.h"

#include <span>

namespace lamella {

/// The forward pass, as plain operations. Its results are what `probes` capture. From a layer past the first,
/// the residual comes with the pass; the final norm and the logits follow the model's last layer only, and
/// are all that is left when `layers` begin after it.
Program recordForward(const ModelSpec& spec, std::span<const Weight> weights, PassKind kind,
                      std::span<const Probe> probes, Range layers = {});

/// Of one token's values at a tap: a row for each head, or a single row.
struct TapShape {
    std::uint32_t rows = 0;
    std::uint32_t columns = 0;

    std::size_t size() const { return std::size_t{rows} * columns; }
};
TapShape shapeOf(Tap tap, const ModelSpec& spec, std::uint32_t position);

/// Captures of every tap in `layers`, and of those outside the blocks.
std::vector<Probe> captureAll(const ModelSpec& spec, Range layers = {});

} // namespace lamella
