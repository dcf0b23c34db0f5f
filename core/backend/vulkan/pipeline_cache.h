#pragma once

#include "backend/vulkan/gpu.h"

#include <filesystem>

namespace lamella::vulkan {

/// The driver's compiled kernels, kept on disk from one run to the next. A file that is missing, damaged or
/// cannot be written only costs the time to compile them again.
class PipelineCache {
public:
    explicit PipelineCache(const Gpu& gpu);

    const vk::raii::PipelineCache& handle() const { return cache_; }
    void save();

private:
    std::filesystem::path file_;
    vk::raii::PipelineCache cache_ = nullptr;
    std::size_t savedBytes_ = 0;
};

} // namespace lamella::vulkan
