#pragma once

#include "backend/vulkan/buffer.h"

namespace lamella::vulkan {

/// Records and runs command buffers. Submissions are numbered from 1, and finish in order.
class CommandQueue {
public:
    explicit CommandQueue(const Gpu& gpu);

    /// A command buffer that is ready for commands.
    vk::raii::CommandBuffer begin() const;

    /// Returns at once. The commands and their buffers must last until the submission is done.
    std::uint64_t submit(const vk::raii::CommandBuffer& commands);
    void waitFor(std::uint64_t submission) const;
    /// Waits for all that was submitted. On a lost device nothing is running either.
    void drain() const noexcept;

    /// One submission each, in order, looking at `stop` between them. Only the last is left running, and
    /// nothing if it throws.
    void start(std::span<const vk::raii::CommandBuffer> batches, const std::stop_token& stop);
    /// Also waits for the last.
    void run(std::span<const vk::raii::CommandBuffer> batches, const std::stop_token& stop = {});

    /// The commands for one copy.
    vk::raii::CommandBuffer copying(const Buffer& from, const Buffer& to, const vk::BufferCopy& region) const;
    void copy(const Buffer& from, const Buffer& to, const vk::BufferCopy& region);

private:
    const Gpu& gpu_;
    vk::raii::CommandPool pool_;
    vk::raii::Semaphore finished_;
    std::uint64_t submitted_ = 0;
};

/// Drains a queue when it goes, so that no exception frees what the device still uses.
class Draining {
public:
    explicit Draining(const CommandQueue& queue) : queue_(queue) {}
    Draining(const Draining&) = delete;
    Draining& operator=(const Draining&) = delete;
    ~Draining() { queue_.drain(); }

private:
    const CommandQueue& queue_;
};

/// Makes a dispatch's writes visible to the next dispatch.
void computeBarrier(const vk::raii::CommandBuffer& commands);

/// These two go around copies, and order them after all before and before all after, the host's reads
/// included.
void beginTransfers(const vk::raii::CommandBuffer& commands);
void endTransfers(const vk::raii::CommandBuffer& commands);

} // namespace lamella::vulkan
