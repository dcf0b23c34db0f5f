#include "block/workings.h"

#include <QCoreApplication>
#include <QThreadPool>

#include <algorithm>

namespace lamella {
namespace {

std::string cacheTopicOf(Workings::Topic topic) {
    return fmt::format("workings: {}", static_cast<int>(topic));
}

} // namespace

Workings::~Workings() {
    restart(nullptr);
}

void Workings::restart(std::shared_ptr<const Inspection> inspection) {
    while (!slots_.empty()) {
        drop(slots_.begin()->first);
    }
    inspection_ = std::move(inspection);
}

void Workings::drop(Topic topic) {
    if (auto entry = slots_.extract(topic)) {
        Slot& slot = entry.mapped();
        slot.stop.request_stop();
        if (slot.isOnCache && slot.isWaiting()) {
            runner_({.topic = cacheTopicOf(topic)});
        }
    }
}

QString Workings::problem(Topic topic) const {
    const auto slot = slots_.find(topic);
    return slot == slots_.end() ? QString() : slot->second.problem;
}

bool Workings::awaitsCache(Topic topic) const {
    const auto slot = slots_.find(topic);
    return slot != slots_.end() && slot->second.isOnCache && slot->second.isWaiting();
}

bool Workings::isBusy() const {
    return std::ranges::any_of(slots_, [](const auto& slot) { return slot.second.isWaiting(); });
}

bool Workings::isNew(Topic topic, const Key& key) {
    if (const auto slot = slots_.find(topic); slot != slots_.end() && slot->second.key == key) {
        return false;
    }
    drop(topic);
    slots_[topic].key = key;
    return true;
}

CacheJob::Done Workings::receiverFor(Topic topic) {
    // The destructor stops the token, so `this` is used only while it lives.
    return [this, topic, token = slots_[topic].stop.get_token()](const CacheJob::Result& value,
                                                                 const QString& error) {
        if (token.stop_requested()) {
            return;
        }
        if (!value && error.isEmpty()) {
            // The next drawing asks again.
            slots_.erase(topic);
            return;
        }
        slots_[topic].value = value;
        slots_[topic].problem = error;
        emit arrived();
    };
}

void Workings::startOnWeights(Topic topic, bool atOnce,
                              const std::function<CacheJob::Result(const Progress&)>& work) {
    if (atOnce) {
        slots_[topic].value = work({});
        return;
    }
    QThreadPool::globalInstance()->start([work, done = receiverFor(topic),
                                          token = slots_[topic].stop.get_token()] {
        CacheJob::Result value;
        QString error;
        try {
            value = work({.stop = token});
        } catch (const Cancelled&) {
            return;
        } catch (const std::exception& failure) {
            error = QString::fromUtf8(failure.what());
        }
        QMetaObject::invokeMethod(
            QCoreApplication::instance(), [done, value, error] { done(value, error); }, Qt::QueuedConnection);
    });
}

void Workings::startOnCache(Topic topic, CacheJob job) {
    job.topic = cacheTopicOf(topic);
    job.pace = topic == Topic::MapRows || topic == Topic::Timing ? JobPace::Long : JobPace::Urgent;
    job.inspection = inspection_;
    job.done = receiverFor(topic);
    slots_[topic].isOnCache = true;
    runner_(job);
}

} // namespace lamella
