#include "backend/vulkan/command_queue.h"

namespace lamella::vulkan {
namespace {

using Stage = vk::PipelineStageFlagBits;
using Access = vk::AccessFlagBits;

constexpr vk::SemaphoreTypeCreateInfo timeline{.semaphoreType = vk::SemaphoreType::eTimeline};
constexpr vk::MemoryBarrier allWrites{.srcAccessMask = Access::eMemoryWrite,
                                      .dstAccessMask = Access::eMemoryRead | Access::eMemoryWrite};
constexpr vk::PipelineStageFlags anyWork = Stage::eComputeShader | Stage::eTransfer;

} // namespace

CommandQueue::CommandQueue(const Gpu& gpu)
    : gpu_(gpu), pool_(gpu.device, vk::CommandPoolCreateInfo{.queueFamilyIndex = gpu.adapter.queueFamily}),
      finished_(gpu.device, vk::SemaphoreCreateInfo{.pNext = &timeline}) {}

vk::raii::CommandBuffer CommandQueue::begin() const {
    vk::raii::CommandBuffers allocated(gpu_.device, {.commandPool = *pool_, .commandBufferCount = 1});
    allocated.front().begin({});
    return std::move(allocated.front());
}

std::uint64_t CommandQueue::submit(const vk::raii::CommandBuffer& commands) {
    const std::uint64_t number = submitted_ + 1;
    const auto values = vk::TimelineSemaphoreSubmitInfo{}.setSignalSemaphoreValues(number);
    gpu_.queue.submit(
        vk::SubmitInfo{.pNext = &values}.setCommandBuffers(*commands).setSignalSemaphores(*finished_));
    return submitted_ = number;
}

void CommandQueue::start(std::span<const vk::raii::CommandBuffer> batches, const std::stop_token& stop) {
    try {
        for (const vk::raii::CommandBuffer& batch : batches) {
            if (stop.stop_requested()) {
                throw Cancelled();
            }
            // One batch waits behind the running one, so that the device is never idle.
            waitFor(submit(batch) - 1);
        }
    } catch (...) {
        drain();
        throw;
    }
}

void CommandQueue::run(std::span<const vk::raii::CommandBuffer> batches, const std::stop_token& stop) {
    start(batches, stop);
    waitFor(submitted_);
}

vk::raii::CommandBuffer CommandQueue::copying(const Buffer& from, const Buffer& to,
                                              const vk::BufferCopy& region) const {
    vk::raii::CommandBuffer commands = begin();
    beginTransfers(commands);
    commands.copyBuffer(from.handle(), to.handle(), region);
    endTransfers(commands);
    commands.end();
    return commands;
}

void CommandQueue::copy(const Buffer& from, const Buffer& to, const vk::BufferCopy& region) {
    const vk::raii::CommandBuffer commands = copying(from, to, region);
    run({&commands, 1});
}

void CommandQueue::drain() const noexcept {
    try {
        waitFor(submitted_);
    } catch (const vk::SystemError&) {
        // The next submission reports it.
    }
}

void CommandQueue::waitFor(std::uint64_t submission) const {
    const auto wait = vk::SemaphoreWaitInfo{}.setSemaphores(*finished_).setValues(submission);
    while (gpu_.device.waitSemaphores(wait, UINT64_MAX) == vk::Result::eTimeout) {
    }
}

void computeBarrier(const vk::raii::CommandBuffer& commands) {
    const vk::MemoryBarrier barrier{.srcAccessMask = Access::eShaderWrite,
                                    .dstAccessMask = Access::eShaderRead | Access::eShaderWrite};
    commands.pipelineBarrier(Stage::eComputeShader, Stage::eComputeShader, {}, barrier, nullptr, nullptr);
}

void beginTransfers(const vk::raii::CommandBuffer& commands) {
    commands.pipelineBarrier(anyWork, Stage::eTransfer, {}, allWrites, nullptr, nullptr);
}

void endTransfers(const vk::raii::CommandBuffer& commands) {
    commands.pipelineBarrier(Stage::eTransfer, anyWork | Stage::eHost, {}, allWrites, nullptr, nullptr);
}

} // namespace lamella::vulkan
