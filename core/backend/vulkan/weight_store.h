#pragma once

#include "backend/vulkan/command_queue.h"

#include <memory>
#include <vector>

namespace lamella::vulkan {

/// The weights on the device, where the plan places them.
struct WeightStore {
    WeightStore(Gpu& gpu, const MemoryPlan& plan);

    void upload(std::span<const Weight> weights, CommandQueue& queue, const Buffer& transfer,
                const Progress& progress);

    std::vector<WeightPlacement> placements;
    std::vector<std::unique_ptr<Buffer>> blocks;
    std::vector<std::uint64_t> blockAddresses;
};

} // namespace lamella::vulkan
