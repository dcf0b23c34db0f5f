#include "engine/engine.h"

#include "hub/hub.h"

#include <QDeadlineTimer>
#include <QPointer>

#include <chrono>
#include <utility>

namespace lamella {
namespace {

/// Lets a report through at most once a frame.
class FramePace {
public:
    explicit FramePace(int milliseconds = 50) : milliseconds_(milliseconds) {}

    bool isDue() {
        if (!next_.hasExpired()) {
            return false;
        }
        next_.setRemainingTime(milliseconds_);
        return true;
    }

private:
    int milliseconds_;
    QDeadlineTimer next_;
};

/// Nothing when `work` finished, and an empty string when it was cancelled.
std::optional<QString> failureOf(const std::function<void()>& work) {
    try {
        work();
        return std::nullopt;
    } catch (const Cancelled&) {
        return QString();
    } catch (const std::bad_alloc&) {
        return Engine::tr(
            "This computer ran out of memory. Close other programs, or choose a smaller model.");
    } catch (const std::exception& error) {
        return QString::fromUtf8(error.what());
    }
}

// GCC 12 wrongly warns about stop_source's own constructor.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
void stopAndRenew(std::stop_source& source) {
    std::exchange(source, std::stop_source()).request_stop();
}

std::stop_token renewedToken(std::map<std::string, std::stop_source>& sources, const std::string& topic) {
    stopAndRenew(sources[topic]);
    return sources[topic].get_token();
}
#pragma GCC diagnostic pop

} // namespace

Engine::Engine() : thread_([this](const std::stop_token& stop) { jobs_.runUntil(stop); }) {
    opener_.setMaxThreadCount(1);
}

Engine::~Engine() {
    thread_.request_stop();
    cancelOpen();
    cancelWork();
    opener_.waitForDone();
}

Request Engine::open(const QString& name, const SessionOptions& options) {
    cancelOpen();
    const Request request = ++lastRequest_;
    const Progress progress = progressOf(request, Activity::Stage::Loading, opening_.get_token());
    opener_.start(guarded(request, [=, this] {
        progress.throwIfCancelled();
        const auto model = Model::open(locateModel(name.toStdString(), ModelFiles::All, progress));
        QMetaObject::invokeMethod(this, guarded(request, [=, this] {
                                      progress.throwIfCancelled();
                                      load(request, model, options);
                                  }));
    }));
    return request;
}

Request Engine::reopen(const std::shared_ptr<const Model>& model, const SessionOptions& options) {
    cancelOpen();
    load(++lastRequest_, model, options);
    return lastRequest_;
}

void Engine::load(Request request, const std::shared_ptr<const Model>& model, const SessionOptions& options) {
    cancelWork();
    jobs_.push(guarded(request, [=, this, watch = watchOf(request, opening_.get_token())] {
        // One event for all the receivers, so that nothing runs while only some of them have the model.
        QMetaObject::invokeMethod(this, [=, this, open = session_.open(model, options, watch)] {
            emit opened(request, open, options);
        });
        reportMemory();
    }));
}

void Engine::cancelOpen() {
    stopAndRenew(opening_);
}

void Engine::findDevices() {
    // With no device, opening a model gives the same error where the user will look for it.
    jobs_.push([this] { failureOf([this] { emit devicesFound(listDevices()); }); });
}

Request Engine::reply(const ReplyRequest& reply) {
    const Request request = ++lastRequest_;
    jobs_.push([=, this, stop = replying_.get_token()] { runReply(request, reply, stop); });
    return request;
}

void Engine::stopReply() {
    stopAndRenew(replying_);
}

Request Engine::inspect(const SharedTranscript& transcript, std::uint32_t position) {
    const Request request = ++lastRequest_;
    const auto work = [=, this, watch = watchOf(request, inspecting_.get_token())] {
        emit inspected(request, std::make_shared<Inspection>(session_.inspect(*transcript, position, watch)));
        reportMemory();
    };
    jobs_.replace("engine: inspection", JobPace::Urgent, guarded(request, work));
    return request;
}

void Engine::cancelInspections() {
    stopAndRenew(inspecting_);
}

void Engine::clearCache() {
    jobs_.push(guarded(++lastRequest_, [this] {
        session_.clearCache();
        reportMemory();
    }));
}

Request Engine::submit(const std::string& topic, JobPace pace, const SharedTranscript& transcript,
                       QObject* receiver, const std::function<Delivery(JobContext&)>& work) {
    return enqueue(topic, pace, receiver, [=, this](const LiveSession::Watch& watch) {
        const auto yield = [=, this] {
            if (pace == JobPace::Long) {
                jobs_.runAllButLong(watch.reading.stop);
            }
            watch.reading.throwIfCancelled();
        };
        Delivery deliver;
        session_.use(*transcript, watch, [&](Session& session, Sequence& sequence, Sequence& unedited) {
            JobContext context{session, sequence, unedited, *transcript, watch.reading, yield};
            deliver = work(context);
        });
        return deliver;
    });
}

Request Engine::enqueue(const std::string& topic, JobPace pace, QObject* receiver,
                        const std::function<Delivery(const LiveSession::Watch&)>& work) {
    const Request request = ++lastRequest_;
    const LiveSession::Watch watch = watchOf(request, renewedToken(topics_, topic));
    const auto job = [=, this, alive = QPointer(receiver)] {
        emit started(request);
        const Delivery deliver = work(watch);
        reportMemory();
        QMetaObject::invokeMethod(this, guarded(request, [=] {
                                      watch.reading.throwIfCancelled();
                                      if (alive) {
                                          deliver();
                                      }
                                  }));
    };
    jobs_.replace(topic, pace, guarded(request, job));
    return request;
}

void Engine::cancel(const std::string& topic) {
    renewedToken(topics_, topic);
}

void Engine::cancelWork() {
    stopReply();
    cancelInspections();
    for (auto& topic : topics_) {
        topic.second.request_stop();
    }
}

Progress Engine::progressOf(Request request, Activity::Stage stage, const std::stop_token& stop) {
    const auto report = [=, this, pace = FramePace()](std::uint64_t done, std::uint64_t total) mutable {
        if (pace.isDue()) {
            emit progressed(request, {.stage = stage, .done = done, .total = total});
        }
    };
    return {.onAdvance = report, .stop = stop};
}

LiveSession::Watch Engine::watchOf(Request request, const std::stop_token& stop) {
    return {.loading = progressOf(request, Activity::Stage::Loading, stop),
            .reading = progressOf(request, Activity::Stage::Reading, stop)};
}

JobQueue::Job Engine::guarded(Request request, const JobQueue::Job& work) {
    return [=, this] {
        if (const auto error = failureOf(work)) {
            emit failed(request, *error);
        }
    };
}

void Engine::runReply(Request request, const ReplyRequest& reply, const std::stop_token& stop) {
    ReplyEnd end;
    ReplyPart unsent;
    if (const auto error = failureOf([&] { end.ending = writeReply(request, reply, unsent, stop); })) {
        end = {error->isEmpty() ? Ending::Stopped : Ending::Failed, *error};
    }
    session_.endReply();
    if (!unsent.tokens.empty()) {
        emit wrote(request, unsent);
    }
    failureOf([this] { reportMemory(); });
    emit replyEnded(request, end);
}

Ending Engine::writeReply(Request request, const ReplyRequest& reply, ReplyPart& unsent,
                          const std::stop_token& stop) {
    session_.expectModelOf(*reply.transcript);
    session_.beginReply({.sampling = reply.sampling, .maxTokens = reply.maxTokens}, reply.transcript->edits);
    const LiveSession::Watch watch = watchOf(request, stop);
    Tokens tokens = reply.transcript->tokens;
    FramePace textPace;
    FramePace memoryPace(500);
    std::chrono::duration<float> writing{};
    while (!session_.stopReason()) {
        jobs_.runUrgent();
        const auto start = std::chrono::steady_clock::now();
        std::optional<ScoredToken> token = session_.write(tokens, watch);
        if (!token) {
            break;
        }
        // The first token's time is the prompt's.
        if (const std::size_t timed = tokens.size() - reply.transcript->tokens.size(); timed > 0) {
            writing += std::chrono::steady_clock::now() - start;
            unsent.tokensPerSecond = static_cast<float>(timed) / writing.count();
        }
        tokens.push_back(token->id);
        unsent.tokens.push_back(std::move(*token));
        if (textPace.isDue()) {
            emit wrote(request, std::exchange(unsent, {}));
        }
        if (memoryPace.isDue()) {
            reportMemory();
        }
    }
    if (session_.stopReason() == StopReason::Context) {
        return Ending::ContextFull;
    }
    return session_.stopReason() == StopReason::Length ? Ending::Length : Ending::Finished;
}

void Engine::reportMemory() {
    if (const auto use = session_.memory()) {
        emit memoryChanged(*use);
    }
}

} // namespace lamella
