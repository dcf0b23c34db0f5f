#pragma once

#include "backend/device.h"
#include "session/model_planner.h"
#include "session/session_options.h"

namespace lamella {

struct PlacedPart {
    DeviceInfo device;
    Range layers;
    /// With a full context, and a token being inspected.
    MemoryPlan plan;
};

/// Where a model runs. A split one has its first layers on the processor, and the rest, with the logits, on
/// the GPU.
struct Placement {
    std::uint32_t context = 0;
    std::vector<PlacedPart> parts;
};

/// What a model may take of a device, after a reserve for the driver or the system.
std::uint64_t usableBytes(const DeviceInfo& device);

/// Pure. `devices` is in the order of `listDevices`. Throws an Error that names what does not fit.
Placement place(const ModelSpec& spec, const std::vector<Weight>& weights, const SessionOptions& options,
                const std::vector<DeviceInfo>& devices);

} // namespace lamella
