#include "backend/vulkan/stopwatch.h"

#include "base/wording.h"

namespace lamella::vulkan {

Stopwatch::Stopwatch(const Gpu& gpu, const vk::raii::CommandBuffer& commands, std::uint32_t operations)
    : stamps_(gpu.device,
              vk::QueryPoolCreateInfo{.queryType = vk::QueryType::eTimestamp, .queryCount = operations + 1}),
      tickSeconds_(gpu.adapter.physical.getProperties().limits.timestampPeriod * 1e-9),
      tickBits_(gpu.adapter.physical.getQueueFamilyProperties()[gpu.adapter.queueFamily].timestampValidBits) {
    if (tickBits_ == 0) {
        throw Error(Core::tr("{} has no clock that can time an operation.", gpu.adapter.info.name));
    }
    commands.resetQueryPool(*stamps_, 0, operations + 1);
    commands.writeTimestamp(vk::PipelineStageFlagBits::eBottomOfPipe, *stamps_, 0);
}

void Stopwatch::mark(const vk::raii::CommandBuffer& commands, std::uint32_t operation) const {
    commands.writeTimestamp(vk::PipelineStageFlagBits::eBottomOfPipe, *stamps_, operation + 1);
}

void Stopwatch::read(std::span<double> seconds) const {
    using Ticks = std::uint64_t;
    const auto count = static_cast<std::uint32_t>(seconds.size() + 1);
    const auto [status, ticks] =
        stamps_.getResults<Ticks>(0, count, count * sizeof(Ticks), sizeof(Ticks),
                                  vk::QueryResultFlagBits::e64 | vk::QueryResultFlagBits::eWait);
    // The clock may wrap.
    const Ticks valid = ~Ticks{0} >> (64 - tickBits_);
    for (std::size_t index = 0; index < seconds.size(); ++index) {
        seconds[index] = static_cast<double>((ticks[index + 1] - ticks[index]) & valid) * tickSeconds_;
    }
}

} // namespace lamella::vulkan
