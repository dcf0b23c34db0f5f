#pragma once

#include "base/dtype.h"
#include "program/program.h"

namespace lamella {

/// Drops the operations that reach neither a capture nor the cache, and fuses neighbours. An edit between two
/// operations keeps them apart. A capture does not, so a replay runs the very kernels that decode runs.
Program fuse(Program program, DType cacheType);

} // namespace lamella
