#pragma once

#include "session/session.h"

#include <string>
#include <vector>

namespace lamella {

/// The residual stream after `layer` in the unedited model, averaged over the tokens of `towards`, less the
/// same for `awayFrom`. Each text is read after a BOS, or else a newline, which is left out of the mean.
std::vector<float> steeringDirection(Session& session, std::uint32_t layer, const std::string& towards,
                                     const std::string& awayFrom, const Progress& progress = {});

} // namespace lamella
