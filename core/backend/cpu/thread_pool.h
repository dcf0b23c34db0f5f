#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <span>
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
        using Word = const void*;
        if constexpr (std::is_trivially_copyable_v<Task> && sizeof(Task) <= sizeof(Job::closure) &&
                      alignof(Task) <= alignof(Word)) {
            Job job{.call = [](const void* closure, std::uint32_t index) {
                (*static_cast<const Task*>(closure))(index);
            }};
            std::memcpy(&job.closure, &task, sizeof task);
            start(count, job);
        } else {
            run(count, [&task](std::uint32_t index) { task(index); });
        }
    }

    std::uint32_t firstTaskOf(std::uint64_t thread, std::uint64_t count) const {
        return (thread * count + size() - 1) / size();
    }

    /// Memory for a thread to fetch into its cache while it waits, once it is through the next job. A stale
    /// address does no harm.
    using Reads = std::array<std::span<const std::byte>, 2>;
    void expect(std::uint32_t thread, const Reads& reads) { expected_[thread] = reads; }

private:
    /// A small closure travels with the job, which saves a fetch from another core.
    struct Job {
        void (*call)(const void* closure, std::uint32_t index) = nullptr;
        std::array<const void*, 2> closure{};
    };

    /// Two cache lines, because processors fetch them in pairs.
    struct alignas(128) Share {
        /// The first index left in the low half, and the end in the high.
        std::atomic<std::uint64_t> range = 0;
        Job job;
        Reads reads;
    };

    void start(std::uint32_t count, const Job& job);
    void work(std::uint32_t self, Reads& reads);
    void serve(std::uint32_t self, const std::stop_token& stop);
    void stopWorkers();

    std::vector<Reads> expected_;
    std::vector<Share> shares_;
    alignas(128) std::atomic<std::uint32_t> unfinished_ = 0;
    alignas(128) std::atomic<std::uint32_t> sleepers_ = 0;
    std::atomic<std::uint32_t> alarms_ = 0;
    std::vector<std::jthread> workers_;
};

} // namespace lamella::cpu
