#pragma once

#include "backend/vulkan/kernels.h"
#include "backend/vulkan/pipeline_cache.h"

#include <map>

namespace lamella::vulkan {

/// Compiles each kernel once, when it is first needed.
class Pipelines {
public:
    explicit Pipelines(const Gpu& gpu);

    /// Those that it lacks, side by side on every core.
    void compile(std::span<const Dispatch> dispatches);
    /// Of a kernel that is compiled.
    void record(const vk::raii::CommandBuffer& commands, const Dispatch& dispatch) const;

private:
    vk::raii::Pipeline pipelineOf(const Kernel& kernel) const;

    const Gpu& gpu_;
    vk::raii::PipelineLayout layout_;
    PipelineCache cache_;
    std::map<Kernel, vk::raii::Pipeline> compiled_;
};

} // namespace lamella::vulkan
