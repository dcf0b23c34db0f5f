#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <stop_token>
#include <string>

namespace lamella {

/// An urgent job goes before all others, and between two tokens of a reply. A long one goes after them.
enum class JobPace : std::uint8_t { Urgent, Long };

/// Work for one thread. Ordinary jobs keep their order. A job with a topic replaces the one of that topic
/// that is still waiting.
class JobQueue {
public:
    using Job = std::function<void()>;

    void push(Job job);
    void replace(const std::string& topic, JobPace pace, Job job);

    void runUntil(const std::stop_token& stop);
    /// For an ordinary job to call between two of its steps.
    void runUrgent();
    /// For a long job to call between two of its steps. No ordinary job starts once `stop` is triggered.
    void runAllButLong(const std::stop_token& stop);

private:
    struct Waiting {
        std::string topic;
        Job job;
    };
    /// Called with the mutex held.
    static Job takeFirst(std::deque<Waiting>& lane);

    std::mutex mutex_;
    std::condition_variable_any arrived_;
    std::deque<Waiting> urgent_;
    std::deque<Waiting> ordinary_;
    std::deque<Waiting> long_;
};

} // namespace lamella
