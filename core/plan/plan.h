#pragma once

#include "plan/pass_layout.h"
#include "program/weight.h"

#include <span>

namespace lamella {

struct Demand {
    std::span<const Weight> weights;
    CacheShape cache;
    std::uint64_t pages = 0;
    bool replays = false;
    /// Every pass that may run. They take turns, so they share their memory.
    std::span<const PassLayout> passes;
};

/// Pure: it sizes a session on a device without touching either.
MemoryPlan plan(const Demand& demand, const DeviceTraits& traits);

} // namespace lamella
