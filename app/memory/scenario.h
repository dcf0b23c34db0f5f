#pragma once

#include "analysis/sizing.h"

#include <cstdint>
#include <memory>

namespace lamella {

/// What the Memory page's controls are set to.
struct Scenario {
    /// The open model, if the scenario started from it.
    std::shared_ptr<const Model> model;
    ModelSpec spec;
    DType weightType = DType::BF16;
    ChatLoad load;
    std::uint64_t budget = 0;
    DeviceTraits traits;
};

/// The setting that has just changed.
enum class Factor : std::uint8_t { Other, Layers, Heads, KvHeads, HeadDim, Context, Chats, CacheType };

} // namespace lamella
