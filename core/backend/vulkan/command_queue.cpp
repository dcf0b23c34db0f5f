#include "backend/vulkan/command_queue.h"

namespace lamella::vulkan {
namespace {

using Stage = vk::PipelineStageFlagBits;
using Access = vk::AccessFlagBits;

constexpr vk::SemaphoreTypeCreateInfo timeline{.semaphoreType = vk::SemaphoreType::eTimeline};

} // namespace

CommandQueue::CommandQueue(const Gpu& gpu)
    : gpu_(gpu), pool_(gpu.device, vk::CommandPoolCreateInfo{.queueFamilyIndex = gpu.adapter.queueFamily}),
      finished_(gpu.device, vk::SemaphoreCreateInfo{.pNext = &timeline}) {}

vk::raii::CommandBuffer CommandQueue::begin() const {
    vk::raii::CommandBuffers allocated(gpu_.device, {.commandPool = *pool_, .commandBufferCount = 1});
    allocated.front().begin({});
    return std::move(allocated.front());
}

void CommandQueue::run(std::span<const vk::raii::CommandBuffer> batches, const std::stop_token& stop) {
    for (const vk::raii::CommandBuffer& batch : batches) {
        // One batch waits behind the running one, so that the device is never idle.
        if (&batch - batches.data() >= 2) {
            waitFor(submitted_ - 1);
        }
        if (stop.stop_requested()) {
            waitFor(submitted_);
            throw Cancelled();
        }
        const std::uint64_t number = submitted_ + 1;
        const auto values = vk::TimelineSemaphoreSubmitInfo{}.setSignalSemaphoreValues(number);
        gpu_.queue.submit(
            vk::SubmitInfo{.pNext = &values}.setCommandBuffers(*batch).setSignalSemaphores(*finished_));
        submitted_ = number;
    }
    waitFor(submitted_);
}

void CommandQueue::copy(const Buffer& from, const Buffer& to, const vk::BufferCopy& region) {
    const vk::raii::CommandBuffer commands = begin();
    orderedCopy(commands, from, to, region);
    commands.end();
    run({&commands, 1});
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

void orderedCopy(const vk::raii::CommandBuffer& commands, const Buffer& from, const Buffer& to,
                 const vk::BufferCopy& region) {
    const vk::MemoryBarrier barrier{.srcAccessMask = Access::eMemoryWrite,
                                    .dstAccessMask = Access::eMemoryRead | Access::eMemoryWrite};
    const vk::PipelineStageFlags device = Stage::eComputeShader | Stage::eTransfer;
    commands.pipelineBarrier(device, Stage::eTransfer, {}, barrier, nullptr, nullptr);
    commands.copyBuffer(from.handle(), to.handle(), region);
    commands.pipelineBarrier(Stage::eTransfer, device | Stage::eHost, {}, barrier, nullptr, nullptr);
}

} // namespace lamella::vulkan
