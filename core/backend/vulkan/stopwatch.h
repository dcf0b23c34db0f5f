#pragma once

#include "backend/vulkan/gpu.h"

namespace lamella::vulkan {

/// Times the operations of a recorded pass by the device's own clock.
class Stopwatch {
public:
    /// Starts it, at the present end of `commands`.
    Stopwatch(const Gpu& gpu, const vk::raii::CommandBuffer& commands, std::uint32_t operations);

    /// Call it once for each operation, after its last dispatch.
    void mark(const vk::raii::CommandBuffer& commands, std::uint32_t operation) const;

    /// Of the last run, by operation.
    void read(std::span<double> seconds) const;

private:
    vk::raii::QueryPool stamps_;
    double tickSeconds_;
    std::uint32_t tickBits_;
};

} // namespace lamella::vulkan
