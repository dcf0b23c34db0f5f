#pragma once

#include "analysis/model_card.h"
#include "backend/device.h"
#include "session/session_options.h"

#include <string>
#include <vector>

namespace lamella {

/// Where a model would run if it were opened.
struct MachineFit {
    enum class Kind : std::uint8_t { Gpu, Split, Processor, TooLarge };

    Kind kind = Kind::TooLarge;
    std::uint32_t gpuLayers = 0;
    std::uint32_t context = 0;
    /// Whether that is too short for more than a few messages.
    bool isCramped = false;
    /// On all its devices, at a full context with one token being inspected.
    std::uint64_t bytes = 0;
    /// The Error that opening it would give.
    std::string problem;
};

/// By the engine's own placement. Software Vulkan counts as the processor.
MachineFit fitOnMachine(const ModelCard& card, const SessionOptions& options,
                        const std::vector<DeviceInfo>& devices);

inline bool isRealGpu(const DeviceInfo& device) {
    return device.kind == DeviceKind::Discrete || device.kind == DeviceKind::Integrated;
}

} // namespace lamella
