#pragma once

#include "backend/kernel_variant.h"
#include "plan/memory_plan.h"

#include <cstdint>
#include <string>
#include <vector>

namespace lamella {

/// All but the last run Vulkan.
enum class DeviceKind : std::uint8_t { Discrete, Integrated, Software, Processor };

struct DeviceInfo {
    /// What `--device` takes, for example `cpu` or `vulkan:0`.
    std::string id;
    std::string name;
    DeviceKind kind = DeviceKind::Software;
    std::uint64_t memoryBytes = 0;
    /// What other programs hold of it, where the driver says.
    std::uint64_t takenBytes = 0;
    /// Whether it can time an operation.
    bool hasClock = true;
    /// Those that it runs, unless arithmetic is exact.
    std::vector<KernelVariant> kernelVariants;
};

DeviceTraits traitsOf(DeviceKind kind);

/// Every usable device, the best first. The processor is always among them.
std::vector<DeviceInfo> listDevices();
DeviceInfo processorDevice();

/// An id for each instruction set that this processor can run, such as `cpu:avx2`. `cpu` is the first.
std::vector<std::string> processorVariants();

inline bool namesProcessor(const std::string& id) {
    return id == "cpu" || id.starts_with("cpu:");
}

} // namespace lamella
