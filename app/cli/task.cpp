#include "cli/task.h"

#include "base/platform.h"
#include "cli/terminal.h"

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <utility>

namespace lamella::cli {
namespace {

std::mutex runningTaskMutex;
std::stop_source runningTask{std::nostopstate};

} // namespace

void handleSignals() {
    surviveFailedWrites();
    onInterrupt([] {
        const std::scoped_lock lock(runningTaskMutex);
        if (!runningTask.request_stop()) {
            note(Cancelled().what());
            std::_Exit(1);
        }
    });
}

Task::Task(std::string label, Format format)
    : label_(std::move(label)), format_(format),
      nextDraw_(std::chrono::steady_clock::now() + std::chrono::milliseconds(300)) {
    if (isTerminal(stderr)) {
        progress_.onAdvance = [this](std::uint64_t done, std::uint64_t total) { drawBar(done, total); };
    }
    const std::scoped_lock lock(runningTaskMutex);
    runningTask = {};
    progress_.stop = runningTask.get_token();
}

Task::~Task() {
    hideBar();
    const std::scoped_lock lock(runningTaskMutex);
    runningTask = std::stop_source(std::nostopstate);
}

void Task::hideBar() {
    nextDraw_ = std::chrono::steady_clock::time_point::max();
    if (std::exchange(drawn_, false)) {
        std::fputs("\r\x1b[K", stderr);
    }
}

void Task::drawBar(std::uint64_t done, std::uint64_t total) {
    const auto now = std::chrono::steady_clock::now();
    if (now < nextDraw_ || total == 0) {
        return;
    }
    nextDraw_ = now + std::chrono::milliseconds(100);
    constexpr std::uint64_t cells = 24;
    const std::string filled(std::min(done, total) * cells / total, '#');
    const std::string line =
        fmt::format("\r{} [{:<{}}] {} of {}\x1b[K", label_, filled, cells, format_(done), format_(total));
    std::fputs(line.c_str(), stderr);
    drawn_ = true;
}

} // namespace lamella::cli
