#pragma once

#include "backend/backend.h"
#include "backend/vulkan/abilities.h"

#include <vulkan/vulkan_raii.hpp>

// Asking a device what it has, and switching that on.
namespace lamella::vulkan {

bool lists(const std::vector<vk::ExtensionProperties>& extensions, std::string_view name);

/// What the shaders need and the device lacks, or nothing.
std::string_view missingFeature(const vk::raii::PhysicalDevice& physical);

/// Those that the device has, the build has kernels for, and `options` allow.
Abilities abilitiesOf(const vk::raii::PhysicalDevice& physical, const BackendOptions& options);

vk::raii::Device createDevice(const vk::raii::PhysicalDevice& physical, std::uint32_t queueFamily,
                              const Abilities& abilities);

} // namespace lamella::vulkan
