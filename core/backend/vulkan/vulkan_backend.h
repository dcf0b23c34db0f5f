#pragma once

#include "backend/backend.h"
#include "backend/gauge.h"

namespace lamella::vulkan {

/// The best first. With none, throws an Error that says what to install.
std::vector<DeviceInfo> listDevices(const BackendOptions& options);

/// `auto` takes only a real GPU.
std::unique_ptr<Backend> openBackend(const BackendOptions& options);
std::unique_ptr<Gauge> openGauge(const BackendOptions& options);

} // namespace lamella::vulkan
