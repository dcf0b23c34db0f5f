#pragma once

#include "base/progress.h"

#include <chrono>
#include <string>

namespace lamella::cli {

/// Turns a closed pipe into a failed write, and Ctrl+C into a cancelled Task. With no Task to cancel, Ctrl+C
/// exits with 1. Call it before any thread starts.
void handleSignals();

/// Long work that Ctrl+C cancels. On a terminal it gets a progress bar once it is slow. One at a time.
class Task {
public:
    using Format = std::string (*)(std::uint64_t);

    Task(std::string label, Format format);
    ~Task();
    Task(const Task&) = delete;
    Task& operator=(const Task&) = delete;

    const Progress& progress() const { return progress_; }
    /// Clears the bar for good, so that output can take its line.
    void hideBar();

private:
    void drawBar(std::uint64_t done, std::uint64_t total);

    std::string label_;
    Format format_;
    Progress progress_;
    std::chrono::steady_clock::time_point nextDraw_;
    bool drawn_ = false;
};

} // namespace lamella::cli
