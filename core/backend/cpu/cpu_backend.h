#pragma once

#include "backend/backend.h"

namespace lamella::cpu {

/// `options.device` is `cpu`, or `cpu:` and an instruction set.
std::unique_ptr<Backend> openBackend(const BackendOptions& options);

} // namespace lamella::cpu
