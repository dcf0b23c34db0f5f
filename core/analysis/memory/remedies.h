#pragma once

#include "analysis/memory/scenario.h"

#include <string>
#include <vector>

namespace lamella {

/// One change after which a scenario fits.
struct Remedy {
    /// "Q8_0 weights and a q8_0 cache".
    std::string change;
    Scenario scenario;
    /// The fullest GPU's, after the change.
    std::uint64_t gpuBytes = 0;
};

/// Narrower formats that the runtime has, with the least rounding first; then fewer chats, a shorter context
/// and more GPUs, which round nothing. Formats and a shorter context are combined where neither is enough.
/// Empty if the scenario fits already.
std::vector<Remedy> remediesFor(const Scenario& scenario);

} // namespace lamella
