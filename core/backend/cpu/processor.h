#pragma once

#include "backend/cpu/kernels.h"
#include "backend/device.h"

namespace lamella::cpu {

std::string idOf(const Kernels& kernels);

/// `id` is `cpu` for the fastest instruction set, or `cpu:` and the one to use.
Kernels kernelsFor(const std::string& id);

DeviceInfo describe(const Kernels& kernels, const std::string& id);

} // namespace lamella::cpu
