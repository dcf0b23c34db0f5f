#pragma once

#include "base/dtype.h"

#include <optional>
#include <string>

namespace lamella {

struct SessionOptions {
    /// `auto`, `cpu`, `vulkan` or a DeviceInfo's id.
    std::string device = "auto";
    /// For the work that the processor does; 0 for every core.
    std::uint32_t threads = 0;
    /// 0 for the trained context, or as much of it as fits. The cache grows as it is used.
    std::uint32_t context = 0;
    /// Layers leave the GPU before a context of 0 comes to less than this.
    std::uint32_t leastContext = 4096;
    DType kvType = DType::F16;
    /// Keeps activations and the cache in float32, whatever `kvType` says.
    bool exact = false;
    /// How many of the last layers run on the GPU, if there is one; as many as fit when empty.
    std::optional<std::uint32_t> gpuLayers;
    /// The most to take of the GPU's memory; all that is usable when empty.
    std::optional<std::uint64_t> gpuBytes;

    DType cacheType() const { return exact ? DType::F32 : kvType; }
};

} // namespace lamella
