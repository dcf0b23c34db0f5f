#pragma once

#include "analysis/memory/sizing.h"

#include <span>
#include <string>
#include <string_view>

namespace lamella {

inline constexpr std::uint64_t gigabytePerSecond = 1'000'000'000;
inline constexpr std::uint64_t maxBandwidth = 1'000'000 * gigabytePerSecond;

/// What each GPU has.
struct Budget {
    std::uint64_t bytes = 24 * gibibyte;
    /// The card's or the device's; empty for a typed size.
    std::string name;
    /// Bytes a second. Where none is known, about that of a large discrete GPU.
    std::uint64_t bandwidth = 1000 * gigabytePerSecond;
    std::uint32_t usablePercent = 100;
    /// Taken from the usable share.
    std::uint64_t reserveBytes = 0;
    /// What Lamella leaves to the driver and to other programs on one of this machine's devices.
    std::uint64_t deviceReserveBytes = 0;

    std::uint64_t usableBytes() const;
};

struct GpuCard {
    std::string_view id;
    std::string_view name;
    std::uint32_t gibibytes;
    std::uint32_t gigabytesPerSecond;
};

/// Nominal sizes and bandwidths, from the smallest to the largest.
std::span<const GpuCard> commonCards();

/// All that the Memory page's controls set, and all that `plan` takes.
struct Scenario {
    PlannedModel model;
    Deployment deployment;
    ChatLoad load;
    Budget budget;

    /// Sets the usable share, the reserve and the page size to the runtime's usual ones.
    void useRuntime(Runtime runtime);
    // Each leaves the usable share as it is, and the reserve too if that is not the last device's own.
    void useSize(std::uint64_t bytes);
    void useCard(const GpuCard& card);
    void useDevice(const DeviceInfo& device);

    /// "Llama 3.1 8B, BF16, f16 cache, 2 chats of 32K, 24 GiB".
    std::string summary() const;
};

/// As options and files spell them.
std::string_view nameOf(Runtime runtime);
std::string_view nameOf(GpuSplit split);
std::string_view nameOf(DeviceKind kind);
inline constexpr std::array plannedDeviceKinds{DeviceKind::Discrete, DeviceKind::Integrated,
                                               DeviceKind::Software, DeviceKind::Processor};
inline constexpr std::array runtimes{Runtime::Lamella, Runtime::Vllm};
inline constexpr std::array gpuSplits{GpuSplit::Tensor, GpuSplit::Layer};

} // namespace lamella
