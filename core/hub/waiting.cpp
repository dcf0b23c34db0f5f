#include "hub/waiting.h"

#include <condition_variable>
#include <mutex>

namespace lamella::hub {

void pause(std::chrono::milliseconds duration, const Progress& progress) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, progress.stop, duration, [] { return false; });
    progress.throwIfCancelled();
}

FileLock waitForLock(const std::filesystem::path& path, const Progress& progress) {
    while (true) {
        if (std::optional<FileLock> lock = FileLock::tryToTake(path)) {
            return *lock;
        }
        pause(std::chrono::milliseconds(100), progress);
    }
}

} // namespace lamella::hub
