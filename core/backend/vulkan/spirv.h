#pragma once

#include "backend/vulkan/kernels.h"

#include <span>

namespace lamella::vulkan {

/// As glslang compiled it into this build.
std::span<const std::uint32_t> spirvOf(Shader shader);

} // namespace lamella::vulkan
