#pragma once

#include "backend/vulkan/buffer.h"

namespace lamella::vulkan {

/// Records and runs command buffers. Nothing is left running when a call returns.
class CommandQueue {
public:
    explicit CommandQueue(const Gpu& gpu);

    /// A command buffer that is ready for commands.
    vk::raii::CommandBuffer begin() const;

    /// One submission each, in order, looking at `stop` between them.
    void run(std::span<const vk::raii::CommandBuffer> batches, const std::stop_token& stop = {});

    void copy(const Buffer& from, const Buffer& to, const vk::BufferCopy& region);

private:
    void waitFor(std::uint64_t submission) const;

    const Gpu& gpu_;
    vk::raii::CommandPool pool_;
    vk::raii::Semaphore finished_;
    std::uint64_t submitted_ = 0;
};

/// Makes a dispatch's writes visible to the next dispatch.
void computeBarrier(const vk::raii::CommandBuffer& commands);

/// A copy that is ordered after all before it, and before all after it, the host's reads included.
void orderedCopy(const vk::raii::CommandBuffer& commands, const Buffer& from, const Buffer& to,
                 const vk::BufferCopy& region);

} // namespace lamella::vulkan
