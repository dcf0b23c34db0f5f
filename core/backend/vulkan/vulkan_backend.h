#pragma once

#include "backend/backend.h"

namespace lamella::vulkan {

/// The best first. With none, throws an Error that says what to install.
std::vector<DeviceInfo> listDevices();

/// `auto` takes only a real GPU.
std::unique_ptr<Backend> openBackend(const BackendOptions& options);

} // namespace lamella::vulkan
