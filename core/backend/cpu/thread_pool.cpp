#include "backend/cpu/thread_pool.h"

#include "base/error.h"
#include "base/wording.h"

#include <hwy/cache_control.h>

#include <chrono>
#include <utility>

namespace lamella::cpu {
namespace {

constexpr std::uint64_t oneFromTheEnd = std::uint64_t{1} << 32U;

bool holdsWork(std::uint64_t range) {
    return static_cast<std::uint32_t>(range) < range >> 32U;
}

/// Returns whether there was anything left to fetch.
bool fetchSome(ThreadPool::Reads& reads) {
    constexpr std::size_t cacheLine = 64;
    std::span<const std::byte>& longer = reads[0].size() >= reads[1].size() ? reads[0] : reads[1];
    const std::size_t bytes = std::min(longer.size(), 8 * cacheLine);
    for (std::size_t line = 0; line < bytes; line += cacheLine) {
        __builtin_prefetch(&longer[line], 0, 2);
    }
    longer = longer.subspan(bytes);
    return bytes != 0;
}

/// Gives up after `patience`. It yields now and then, in case the awaited thread needs this core.
template <class Condition>
bool spinUntil(std::chrono::microseconds patience, ThreadPool::Reads& reads, const Condition& condition) {
    while (fetchSome(reads)) {
        if (condition()) {
            return true;
        }
    }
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

ThreadPool::ThreadPool(std::uint32_t threads) : expected_(threads), shares_(threads) {
    try {
        for (std::uint32_t self = 1; self < threads; ++self) {
            workers_.emplace_back([this, self](const std::stop_token& stop) { serve(self, stop); });
        }
    } catch (const std::system_error&) {
        stopWorkers();
        throw Error(Core::tr("The system would not start {} threads.", threads),
                    Core::tr("Ask for fewer (--threads)."));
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

void ThreadPool::start(std::uint32_t count, const Job& job) {
    if (count == 1) {
        return job.call(&job.closure, 0);
    }
    unfinished_.store(count, std::memory_order_relaxed);
    for (std::uint32_t thread = size(); thread-- > 0;) {
        Share& share = shares_[thread];
        share.job = job;
        share.reads = std::exchange(expected_[thread], {});
        share.range.store(firstTaskOf(thread, count) + firstTaskOf(thread + 1, count) * oneFromTheEnd,
                          std::memory_order_release);
    }
    // A write, so that a thread which is falling asleep either is counted or sees its share.
    if (sleepers_.fetch_add(0) != 0) {
        ++alarms_;
        alarms_.notify_all();
    }
    Reads reads;
    work(0, reads);
    while (!spinUntil(spinTime, reads, [this] { return unfinished_.load(std::memory_order_acquire) == 0; })) {
    }
}

void ThreadPool::work(std::uint32_t self, Reads& reads) {
    // The next job cannot start before these are reported, so all that are claimed here belong to one job.
    std::uint32_t finished = 0;
    for (std::uint32_t offset = 0; offset < size(); ++offset) {
        Share& share = shares_[(self + offset) % size()];
        for (std::uint64_t range = share.range.load(std::memory_order_relaxed); holdsWork(range);) {
            // A claim waits for every store before it, so claims start large. Taking from the far end leaves
            // the owner reading one stream.
            const auto first = static_cast<std::uint32_t>(range);
            const auto end = static_cast<std::uint32_t>(range >> 32U);
            const std::uint32_t count = (end - first + 3) / 4;
            const std::uint64_t rest = offset == 0 ? range + count : range - count * oneFromTheEnd;
            if (share.range.compare_exchange_weak(range, rest, std::memory_order_acquire,
                                                  std::memory_order_relaxed)) {
                for (std::uint32_t index = 0; index < count; ++index) {
                    share.job.call(&share.job.closure, (offset == 0 ? first : end - count) + index);
                }
                if (offset == 0 && finished == 0 && !share.reads[0].empty()) {
                    reads = share.reads;
                }
                finished += count;
                range = rest;
            }
        }
    }
    unfinished_.fetch_sub(finished, std::memory_order_release);
}

void ThreadPool::serve(std::uint32_t self, const std::stop_token& stop) {
    const auto isWanted = [&] { return holdsWork(shares_[self].range.load()) || stop.stop_requested(); };
    for (Reads reads; !stop.stop_requested();) {
        if (spinUntil(spinTime, reads, isWanted)) {
            work(self, reads);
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
