#include "engine/job_queue.h"

#include <utility>

namespace lamella {

void JobQueue::push(Job job) {
    const std::scoped_lock lock(mutex_);
    ordinary_.push_back(std::move(job));
    arrived_.notify_one();
}

void JobQueue::replace(Urgent kind, Job job) {
    const std::scoped_lock lock(mutex_);
    urgent_[static_cast<std::size_t>(kind)] = std::move(job);
    arrived_.notify_one();
}

void JobQueue::runUntil(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
        runUrgent();
        std::unique_lock lock(mutex_);
        arrived_.wait(lock, stop, [this] { return !ordinary_.empty() || urgent_[0] || urgent_[1]; });
        if (!ordinary_.empty() && !stop.stop_requested()) {
            const Job job = std::move(ordinary_.front());
            ordinary_.pop_front();
            lock.unlock();
            job();
        }
    }
}

void JobQueue::runUrgent() {
    for (Job& waiting : urgent_) {
        std::unique_lock lock(mutex_);
        const Job job = std::exchange(waiting, nullptr);
        lock.unlock();
        if (job) {
            job();
        }
    }
}

} // namespace lamella
