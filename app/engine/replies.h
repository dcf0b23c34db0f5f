#pragma once

#include "conversation/record.h"
#include "session/session.h"

#include <memory>
#include <optional>

// What the engine thread hands to the window. Each is a value that never changes.
namespace lamella {

struct OpenModel {
    std::shared_ptr<const Model> model;
    DeviceInfo device;
    DeviceTraits traits;
    CacheShape cache;
    std::uint32_t context = 0;
    ModelIdentity identity;
};

struct MemoryUse {
    MemoryReport report;
    /// The running chat's.
    std::uint32_t cachedTokens = 0;
};

struct Inspection {
    std::shared_ptr<const Model> model;
    /// The conversation when the token was replayed. `tokens[trace.position + 1]`, if there is one, came
    /// next.
    Tokens tokens;
    /// Whether the model wrote the token that came next.
    bool wroteNext = false;
    Trace trace;
    /// The settings under which it did.
    std::optional<Sampling> sampling;
    /// What the trace was made with.
    ModelEdits edits;
    std::vector<Probe> probes;
    /// Whether the next token was written with other edits than these, and so from other logits.
    bool wroteWithOtherEdits = false;
    /// Whether the device that made it has a clock.
    bool canBeTimed = true;
};

} // namespace lamella
