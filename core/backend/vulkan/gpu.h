#pragma once

#include "backend/backend.h"
#include "backend/device_failure.h"
#include "backend/vulkan/abilities.h"
#include "base/wording.h"

#include <vulkan/vulkan_raii.hpp>

namespace lamella::vulkan {

/// The Vulkan loader, with an instance.
struct Driver {
    Driver();

    vk::raii::Context context;
    vk::raii::Instance instance;
};

struct Adapter {
    vk::raii::PhysicalDevice physical;
    DeviceInfo info;
    std::uint32_t queueFamily;
};

/// An open device with one compute queue.
struct Gpu {
    explicit Gpu(const BackendOptions& options);

    std::optional<std::uint64_t> reportedBytes() const;

    std::unique_ptr<Driver> driver;
    Adapter adapter;
    Abilities abilities;
    vk::raii::Device device;
    vk::raii::Queue queue;
    std::uint64_t largestAllocation;
    std::uint64_t allocatedBytes = 0;
};

/// Runs `action`, and turns a Vulkan failure into an Error that says what to do.
template <class Action>
decltype(auto) explained(const Action& action) {
    try {
        return action();
    } catch (const vk::SystemError& error) {
        throw DeviceFailure(
            Core::tr("The Vulkan device failed ({}).", error.what()),
            Core::tr("Try again; if it recurs, update the graphics driver or choose another device."));
    }
}

} // namespace lamella::vulkan
