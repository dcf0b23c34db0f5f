#pragma once

#include <atomic>
#include <cstdint>
#include <thread>
#include <vector>

namespace lamella::cpu {

/// Runs many short jobs, one after another. Its threads spin between jobs, and sleep once they stop coming.
class ThreadPool {
public:
    /// The caller is one of the `threads`.
    explicit ThreadPool(std::uint32_t threads);
    ~ThreadPool();

    std::uint32_t size() const { return static_cast<std::uint32_t>(shares_.size()); }

    /// Calls `task(index)`, which must not throw, for each index below `count`. Each thread starts on a run
    /// of neighbouring indices and then helps the others, so a slow or absent thread holds nothing up.
    template <class Task>
    void run(std::uint32_t count, const Task& task) {
        run(count, &task,
            [](const void* erased, std::uint32_t index) { (*static_cast<const Task*>(erased))(index); });
    }

private:
    using Call = void (*)(const void* task, std::uint32_t index);

    /// Two cache lines, because processors fetch them in pairs.
    struct alignas(128) Share {
        /// The first index left in the low half, and the end in the high.
        std::atomic<std::uint64_t> range = 0;
        const void* task = nullptr;
        Call call = nullptr;
    };

    void run(std::uint32_t count, const void* task, Call call);
    void work(std::uint32_t self);
    void serve(std::uint32_t self, const std::stop_token& stop);
    void stopWorkers();

    std::vector<Share> shares_;
    alignas(128) std::atomic<std::uint32_t> unfinished_ = 0;
    alignas(128) std::atomic<std::uint32_t> sleepers_ = 0;
    std::atomic<std::uint32_t> alarms_ = 0;
    std::vector<std::jthread> workers_;
};

} // namespace lamella::cpu
