#include "backend/cpu/thread_pool.h"

#include "base/error.h"

#include <hwy/cache_control.h>

#include <chrono>

namespace lamella::cpu {
namespace {

constexpr std::uint64_t oneFromTheEnd = std::uint64_t{1} << 32U;

bool holdsWork(std::uint64_t range) {
    return static_cast<std::uint32_t>(range) < range >> 32U;
}

/// Gives up after `patience`. It yields now and then, in case the awaited thread needs this core.
template <class Condition>
bool spinUntil(std::chrono::microseconds patience, const Condition& condition) {
    const auto spin = [&] {
        for (int turn = 0; turn < 512; ++turn) {
            if (condition()) {
                return true;
            }
            hwy::Pause();
        }
        return false;
    };
    if (spin()) {
        return true;
    }
    for (const auto end = std::chrono::steady_clock::now() + patience;
         std::chrono::steady_clock::now() < end;) {
        std::this_thread::yield();
        if (spin()) {
            return true;
        }
    }
    return false;
}

/// Longer than it takes to sample a token between two steps.
constexpr std::chrono::microseconds spinTime{2000};

} // namespace

ThreadPool::ThreadPool(std::uint32_t threads) : shares_(threads) {
    try {
        for (std::uint32_t self = 1; self < threads; ++self) {
            workers_.emplace_back([this, self](const std::stop_token& stop) { serve(self, stop); });
        }
    } catch (const std::system_error&) {
        stopWorkers();
        throw Error(fmt::format("The system would not start {} threads.", threads),
                    "Ask for fewer (--threads).");
    }
}

ThreadPool::~ThreadPool() {
    stopWorkers();
}

void ThreadPool::stopWorkers() {
    for (std::jthread& worker : workers_) {
        worker.request_stop();
    }
    ++alarms_;
    alarms_.notify_all();
}

void ThreadPool::run(std::uint32_t count, const void* task, Call call) {
    if (count == 1) {
        return call(task, 0);
    }
    unfinished_.store(count, std::memory_order_relaxed);
    for (std::uint64_t thread = size(); thread-- > 0;) {
        Share& share = shares_[thread];
        share.task = task;
        share.call = call;
        const auto boundary = [&](std::uint64_t index) { return (index * count + size() - 1) / size(); };
        share.range.store(boundary(thread) + boundary(thread + 1) * oneFromTheEnd, std::memory_order_release);
    }
    // A write, so that a thread which is falling asleep either is counted or sees its share.
    if (sleepers_.fetch_add(0) != 0) {
        ++alarms_;
        alarms_.notify_all();
    }
    work(0);
    while (!spinUntil(spinTime, [this] { return unfinished_.load(std::memory_order_acquire) == 0; })) {
    }
}

void ThreadPool::work(std::uint32_t self) {
    // The next job cannot start before these are reported, so all that are claimed here belong to one job.
    std::uint32_t finished = 0;
    for (std::uint32_t offset = 0; offset < size(); ++offset) {
        Share& share = shares_[(self + offset) % size()];
        for (std::uint64_t range = share.range.load(std::memory_order_relaxed); holdsWork(range);) {
            // Taking from the far end leaves the owner reading one stream.
            const std::uint64_t rest = offset == 0 ? range + 1 : range - oneFromTheEnd;
            if (share.range.compare_exchange_weak(range, rest, std::memory_order_acquire,
                                                  std::memory_order_relaxed)) {
                share.call(share.task, static_cast<std::uint32_t>(offset == 0 ? range : rest >> 32U));
                ++finished;
                range = rest;
            }
        }
    }
    unfinished_.fetch_sub(finished, std::memory_order_release);
}

void ThreadPool::serve(std::uint32_t self, const std::stop_token& stop) {
    const auto isWanted = [&] { return holdsWork(shares_[self].range.load()) || stop.stop_requested(); };
    while (!stop.stop_requested()) {
        if (spinUntil(spinTime, isWanted)) {
            work(self);
            continue;
        }
        const std::uint32_t alarms = alarms_;
        ++sleepers_;
        if (!isWanted()) {
            alarms_.wait(alarms);
        }
        --sleepers_;
    }
}

} // namespace lamella::cpu
