#pragma once

#include <array>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <stop_token>

namespace lamella {

/// Work for one thread. Ordinary jobs keep their order. An urgent one goes first, and replaces the one of its
/// kind that is still waiting.
class JobQueue {
public:
    using Job = std::function<void()>;
    enum class Urgent : std::uint8_t { Inspection, CachedRow };

    void push(Job job);
    void replace(Urgent kind, Job job);

    void runUntil(const std::stop_token& stop);
    /// For a long job to call between two of its steps.
    void runUrgent();

private:
    std::mutex mutex_;
    std::condition_variable_any arrived_;
    std::deque<Job> ordinary_;
    std::array<Job, 2> urgent_;
};

} // namespace lamella
