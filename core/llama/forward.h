#pragma once

#include "llama/model_spec.h"
#include "program/probe.h"
#include "program/program.h"

#include <span>

namespace lamella {

/// The forward pass, as plain operations. Its results are what `probes` capture. From a layer past the first,
/// the residual comes with the pass; the final norm and the logits follow the model's last layer only.
Program recordForward(const ModelSpec& spec, std::span<const Weight> weights, PassKind kind,
                      std::span<const Probe> probes, Range layers = {});

/// Captures of every tap in `layers`, and of those outside the blocks.
std::vector<Probe> captureAll(const ModelSpec& spec, Range layers = {});

} // namespace lamella
