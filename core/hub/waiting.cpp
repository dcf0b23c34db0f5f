#include "hub/waiting.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <condition_variable>
#include <mutex>
#include <system_error>

namespace lamella::hub {
namespace {

[[noreturn]] void failToLock(const std::filesystem::path& path) {
    const std::error_code code(errno, std::generic_category());
    throw std::filesystem::filesystem_error("cannot lock", path, code);
}

} // namespace

void pause(std::chrono::milliseconds duration, const Progress& progress) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, progress.stop, duration, [] { return false; });
    progress.throwIfCancelled();
}

FileLock::FileLock(const std::filesystem::path& path)
    : descriptor_(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0664)) {
    if (descriptor_ < 0) {
        failToLock(path);
    }
}

// Delegating makes the destructor run if the wait is cancelled.
FileLock::FileLock(const std::filesystem::path& path, const Progress& progress) : FileLock(path) {
    while (::flock(descriptor_, LOCK_EX | LOCK_NB) != 0) {
        if (errno != EWOULDBLOCK) {
            failToLock(path);
        }
        pause(std::chrono::milliseconds(100), progress);
    }
}

FileLock::~FileLock() {
    ::close(descriptor_);
}

} // namespace lamella::hub
