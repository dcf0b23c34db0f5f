#pragma once

#include "backend/backend.h"
#include "backend/gauge.h"

namespace lamella::cpu {

/// `options.device` is `cpu`, or `cpu:` and an instruction set.
std::unique_ptr<Backend> openBackend(const BackendOptions& options);
std::unique_ptr<Gauge> openGauge(const BackendOptions& options);

} // namespace lamella::cpu
