#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace lamella {

enum class DeviceKind : std::uint8_t { Discrete, Integrated, Software };

struct DeviceInfo {
    /// What `--device` takes, for example `vulkan:0`.
    std::string id;
    std::string name;
    DeviceKind kind = DeviceKind::Software;
    std::uint64_t memoryBytes = 0;
};

/// Every usable device, the best first. With none, throws an Error that says what to install.
std::vector<DeviceInfo> listDevices();

} // namespace lamella
