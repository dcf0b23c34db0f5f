#include "analysis/memory/scenario.h"

#include "base/letter_case.h"
#include "base/wording.h"
#include "session/placement.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace lamella {

std::uint64_t Budget::usableBytes() const {
    const std::uint64_t share = bytes / 100 * usablePercent + bytes % 100 * usablePercent / 100;
    return share - std::min(share, reserveBytes);
}

std::span<const GpuCard> commonCards() {
    static constexpr std::array cards{
        GpuCard{"rtx4060", "RTX 4060", 8, 272},   GpuCard{"rtx3060", "RTX 3060", 12, 360},
        GpuCard{"rtx4080", "RTX 4080", 16, 717},  GpuCard{"rtx3090", "RTX 3090", 24, 936},
        GpuCard{"rtx4090", "RTX 4090", 24, 1008}, GpuCard{"rx7900xtx", "RX 7900 XTX", 24, 960},
        GpuCard{"rtx5090", "RTX 5090", 32, 1792}, GpuCard{"a100-40", "A100", 40, 1555},
        GpuCard{"a6000", "RTX A6000", 48, 768},   GpuCard{"a100-80", "A100", 80, 2039},
        GpuCard{"h100", "H100", 80, 3350},        GpuCard{"h200", "H200", 140, 4800},
        GpuCard{"mi300x", "MI300X", 192, 5300}};
    return cards;
}

void Scenario::useRuntime(Runtime runtime) {
    const bool vllm = runtime == Runtime::Vllm;
    deployment.runtime = runtime;
    budget.usablePercent = vllm ? 90 : 100;
    // For what vLLM keeps beside a pass's activations: the sampler's logits and its kernels' buffers.
    budget.reserveBytes = vllm ? gibibyte : budget.deviceReserveBytes;
    load.pageTokens = vllm ? 16 : 0;
}

void Scenario::useSize(std::uint64_t bytes) {
    const std::uint64_t reserve = budget.reserveBytes == budget.deviceReserveBytes ? 0 : budget.reserveBytes;
    budget = {.bytes = bytes, .usablePercent = budget.usablePercent, .reserveBytes = reserve};
    deployment.device = DeviceKind::Discrete;
}

void Scenario::useCard(const GpuCard& card) {
    useSize(card.gibibytes * gibibyte);
    budget.name = card.name;
    budget.bandwidth = card.gigabytesPerSecond * gigabytePerSecond;
}

void Scenario::useDevice(const DeviceInfo& device) {
    useSize(device.memoryBytes);
    budget.name = device.name;
    budget.deviceReserveBytes = device.memoryBytes - usableBytes(device);
    budget.reserveBytes = budget.reserveBytes == 0 ? budget.deviceReserveBytes : budget.reserveBytes;
    if (device.kind != DeviceKind::Discrete) {
        // No driver reports a bandwidth. This is about that of two channels of DDR4.
        budget.bandwidth = 50 * gigabytePerSecond;
    }
    deployment.device = device.kind;
}

std::string Scenario::summary() const {
    return Core::tr("{}, {}, {} cache, {} of {}, {}{}{}", model.name,
                    upperCase(deployment.weightFormat.empty() ? model.format : deployment.weightFormat),
                    nameOf(load.cache),
                    load.chats == 1 ? Core::tr("1 chat") : Core::tr("{} chats", formatCount(load.chats)),
                    formatShortCount(load.context),
                    deployment.gpus == 1 ? "" : fmt::format("{} × ", deployment.gpus),
                    formatBytes(budget.bytes), deployment.runtime == Runtime::Vllm ? ", vLLM" : "");
}

std::string_view nameOf(Runtime runtime) {
    return runtime == Runtime::Vllm ? "vllm" : "lamella";
}

std::string_view nameOf(GpuSplit split) {
    return split == GpuSplit::Layer ? "layer" : "tensor";
}

std::string_view nameOf(DeviceKind kind) {
    constexpr std::array names{"discrete", "integrated", "software", "processor"};
    return names.at(static_cast<std::size_t>(kind));
}

} // namespace lamella
