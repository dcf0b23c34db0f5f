#pragma once

#include "backend/vulkan/gpu.h"
#include "backend/vulkan/kernels.h"

#include <map>

namespace lamella::vulkan {

/// Compiles each kernel once, when it is first needed.
class Pipelines {
public:
    explicit Pipelines(const Gpu& gpu);

    void record(const vk::raii::CommandBuffer& commands, const Dispatch& dispatch);

private:
    vk::Pipeline pipelineFor(const Kernel& kernel);

    const Gpu& gpu_;
    vk::raii::PipelineLayout layout_;
    std::map<Kernel, vk::raii::Pipeline> compiled_;
};

} // namespace lamella::vulkan
