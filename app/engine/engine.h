#pragma once

#include "engine/job_context.h"
#include "engine/job_queue.h"
#include "engine/live_session.h"
#include "engine/requests.h"

#include <QObject>
#include <QThreadPool>

#include <map>
#include <thread>
#include <type_traits>
#include <vector>

namespace lamella {

/// The window's way to the model. No call waits: the work is done on another thread, and answers by signal.
class Engine : public QObject {
    Q_OBJECT

public:
    Engine();
    ~Engine() override;

    /// `name` is a path or `sample`. Until its files have been read, the open model goes on working. Each of
    /// the two cancels an earlier one.
    Request open(const QString& name, const SessionOptions& options);
    Request reopen(const std::shared_ptr<const Model>& model, const SessionOptions& options);
    void cancelOpen();
    void findDevices();

    Request reply(const ReplyRequest& reply);
    void stopReply();

    Request inspect(const SharedTranscript& transcript, std::uint32_t position);
    void cancelInspections();
    void clearCache();

    /// Runs `work(JobContext&)` on the engine thread, then `done(std::shared_ptr<const Result>)` on this one,
    /// unless `receiver` is gone. A later job of the same topic cancels this one, as do `cancel` and loading
    /// a model. `done` is then never called; `failed` follows an error, and a cancelled job that was not
    /// replaced while it waited. `work` runs a second time if the device is lost under it.
    template <class Work, class Done>
    Request compute(const std::string& topic, JobPace pace, const SharedTranscript& transcript,
                    QObject* receiver, const Work& work, const Done& done) {
        using Result = std::invoke_result_t<const Work&, JobContext&>;
        return submit(topic, pace, transcript, receiver, [work, done](JobContext& context) -> Delivery {
            return [done, result = std::make_shared<const Result>(work(context))] { done(result); };
        });
    }
    /// The same for a long `work(const Progress&)` that loads models itself. The open model leaves its device
    /// first, and comes back when it is next needed. Nothing else runs meanwhile.
    template <class Work, class Done>
    Request computeAlone(const std::string& topic, QObject* receiver, const Work& work, const Done& done) {
        using Result = std::invoke_result_t<const Work&, const Progress&>;
        return enqueue(
            topic, JobPace::Long, receiver, [=, this](const LiveSession::Watch& watch) -> Delivery {
                watch.reading.throwIfCancelled();
                session_.release();
                return [done, result = std::make_shared<const Result>(work(watch.reading))] { done(result); };
            });
    }
    void cancel(const std::string& topic);

signals:
    void devicesFound(const std::vector<lamella::DeviceInfo>& devices);
    /// A job of `compute` or `computeAlone` has its turn.
    void started(lamella::Request request);
    void progressed(lamella::Request request, const lamella::Activity& activity);
    /// Never stale: this is the model that runs from now on.
    void opened(lamella::Request request, const lamella::OpenModel& model,
                const lamella::SessionOptions& options);
    /// An open or an inspection did not finish. `error` is empty when it was cancelled.
    void failed(lamella::Request request, const QString& error);
    /// At most once a frame, however fast the model writes.
    void wrote(lamella::Request request, const lamella::ReplyPart& part);
    void replyEnded(lamella::Request request, const lamella::ReplyEnd& end);
    void inspected(lamella::Request request, const std::shared_ptr<const lamella::Inspection>& inspection);
    void memoryChanged(const lamella::MemoryUse& use);

private:
    using Delivery = std::function<void()>;
    Request submit(const std::string& topic, JobPace pace, const SharedTranscript& transcript,
                   QObject* receiver, const std::function<Delivery(JobContext&)>& work);
    Request enqueue(const std::string& topic, JobPace pace, QObject* receiver,
                    const std::function<Delivery(const LiveSession::Watch&)>& work);
    /// All that uses the Session.
    void cancelWork();
    void load(Request request, const std::shared_ptr<const Model>& model, const SessionOptions& options);
    Progress progressOf(Request request, Activity::Stage stage, const std::stop_token& stop);
    LiveSession::Watch watchOf(Request request, const std::stop_token& stop);
    /// `work`, with whatever it throws turned into `failed`.
    JobQueue::Job guarded(Request request, const JobQueue::Job& work);

    // These run on the engine thread.
    void runReply(Request request, const ReplyRequest& reply, const std::stop_token& stop);
    Ending writeReply(Request request, const ReplyRequest& reply, ReplyPart& unsent,
                      const std::stop_token& stop);
    void reportMemory();

    Request lastRequest_ = 0;
    std::stop_source opening_;
    std::stop_source replying_;
    std::stop_source inspecting_;
    std::map<std::string, std::stop_source> topics_;
    JobQueue jobs_;
    QThreadPool opener_;
    LiveSession session_;
    std::jthread thread_;
};

} // namespace lamella
