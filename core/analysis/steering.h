#pragma once

#include "session/model_edit.h"
#include "session/session.h"

#include <array>
#include <string_view>
#include <vector>

namespace lamella {

/// Adds the edit's direction, times its factor. The direction is the residual stream after its layer in the
/// unedited model, averaged over the tokens of one text, less the same for the other. Each text is read after
/// a BOS, or else a newline, which is left out of the mean.
Probe steeringProbe(Session& session, const ModelEdit& edit, const Progress& progress = {});

/// A start that leaves the next word open, on which a direction is tried.
inline constexpr std::string_view steeringTrial = "I am thinking about the";

/// What one steering edit adds to the stream, and what that alone does after `steeringTrial`.
struct SteeringReading {
    std::vector<float> added;
    /// Its length over that of the residual that it is added to.
    double shareOfResidual = 0;
    /// The likeliest tokens without it, and with it.
    std::array<std::vector<Candidate>, 2> likeliest;
};

SteeringReading readSteering(Session& session, const ModelEdit& edit, std::size_t count,
                             const Progress& progress = {});

} // namespace lamella
