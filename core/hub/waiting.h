#pragma once

#include "base/progress.h"

#include <chrono>
#include <filesystem>

namespace lamella::hub {

/// Sleeps, or throws Cancelled as soon as that is asked for.
void pause(std::chrono::milliseconds duration, const Progress& progress);

/// Waits for, then holds, the kind of lock that huggingface_hub takes. It ends with the process.
class FileLock {
public:
    FileLock(const std::filesystem::path& path, const Progress& progress);
    ~FileLock();
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;

private:
    explicit FileLock(const std::filesystem::path& path);

    int descriptor_;
};

} // namespace lamella::hub
