#include "session/recovering_session.h"

#include "backend/device_failure.h"

namespace lamella {

RecoveringSession::RecoveringSession(std::shared_ptr<const Model> model, SessionOptions options,
                                     std::function<void()> emptySequences, const Progress& loading)
    : model_(std::move(model)), options_(std::move(options)), emptySequences_(std::move(emptySequences)) {
    run([this](const Session& session) { options_.context = session.context(); }, loading);
}

void RecoveringSession::run(const std::function<void(Session&)>& work, const Progress& loading) {
    if (running_) {
        return work(session_.value());
    }
    for (bool isRetry = false;; isRetry = true) {
        try {
            running_ = true;
            work(session_ ? *session_ : session_.emplace(model_, options_, loading));
            running_ = false;
            return;
        } catch (const DeviceFailure&) {
            running_ = false;
            ++failures_;
            unload();
            if (isRetry) {
                throw;
            }
        } catch (...) {
            running_ = false;
            throw;
        }
    }
}

void RecoveringSession::unload() {
    if (session_) {
        emptySequences_();
        session_.reset();
    }
}

} // namespace lamella
