#pragma once

#include "base/platform.h"
#include "base/progress.h"

#include <chrono>
#include <filesystem>

namespace lamella::hub {

/// Sleeps, or throws Cancelled as soon as that is asked for.
void pause(std::chrono::milliseconds duration, const Progress& progress);

FileLock waitForLock(const std::filesystem::path& path, const Progress& progress);

} // namespace lamella::hub
