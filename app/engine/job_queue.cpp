#include "engine/job_queue.h"

#include <utility>

namespace lamella {

void JobQueue::push(Job job) {
    const std::scoped_lock lock(mutex_);
    ordinary_.push_back({.job = std::move(job)});
    arrived_.notify_one();
}

void JobQueue::replace(const std::string& topic, JobPace pace, Job job) {
    const std::scoped_lock lock(mutex_);
    const auto hasTopic = [&](const Waiting& waiting) { return waiting.topic == topic; };
    std::erase_if(urgent_, hasTopic);
    std::erase_if(long_, hasTopic);
    (pace == JobPace::Urgent ? urgent_ : long_).push_back({.topic = topic, .job = std::move(job)});
    arrived_.notify_one();
}

void JobQueue::runUntil(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
        runUrgent();
        std::unique_lock lock(mutex_);
        arrived_.wait(lock, stop,
                      [this] { return !urgent_.empty() || !ordinary_.empty() || !long_.empty(); });
        if (stop.stop_requested() || (ordinary_.empty() && !urgent_.empty())) {
            continue;
        }
        const Job job = takeFirst(ordinary_.empty() ? long_ : ordinary_);
        lock.unlock();
        job();
    }
}

void JobQueue::runUrgent() {
    std::unique_lock lock(mutex_);
    // Only those that wait now, so that a held arrow key cannot hold up a reply.
    for (std::size_t left = urgent_.size(); left > 0 && !urgent_.empty(); --left) {
        const Job job = takeFirst(urgent_);
        lock.unlock();
        job();
        lock.lock();
    }
}

void JobQueue::runAllButLong(const std::stop_token& stop) {
    while (true) {
        runUrgent();
        std::unique_lock lock(mutex_);
        if (stop.stop_requested() || ordinary_.empty()) {
            return;
        }
        const Job job = takeFirst(ordinary_);
        lock.unlock();
        job();
    }
}

JobQueue::Job JobQueue::takeFirst(std::deque<Waiting>& lane) {
    Job job = std::move(lane.front().job);
    lane.pop_front();
    return job;
}

} // namespace lamella
