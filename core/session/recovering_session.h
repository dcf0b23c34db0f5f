#pragma once

#include "session/session.h"

#include <optional>

namespace lamella {

/// A Session that is loaded again after its device fails. It comes back at the same address and with the same
/// context, so a Generation goes on where it was. Its layers are placed anew, in the memory that is free
/// then.
class RecoveringSession {
public:
    /// `emptySequences` must rewind all of this Session's to 0, since their pages go with the device.
    RecoveringSession(std::shared_ptr<const Model> model, SessionOptions options,
                      std::function<void()> emptySequences, const Progress& loading = {});
    RecoveringSession(const RecoveringSession&) = delete;
    RecoveringSession& operator=(const RecoveringSession&) = delete;

    /// Loads the model if it is not loaded, and does `work`. After a DeviceFailure it does both once more; a
    /// second one is thrown. A call from inside `work` leaves the recovery to the outer one.
    void run(const std::function<void(Session&)>& work, const Progress& loading = {});
    /// Frees the device until the next `run`.
    void unload();

    /// Null while the model is not loaded.
    const Session* loaded() const { return session_ ? &*session_ : nullptr; }
    const Model& model() const { return *model_; }
    const SessionOptions& options() const { return options_; }
    std::uint32_t context() const { return options_.context; }
    std::uint32_t failures() const { return failures_; }

private:
    std::shared_ptr<const Model> model_;
    SessionOptions options_;
    std::function<void()> emptySequences_;
    std::optional<Session> session_;
    bool running_ = false;
    std::uint32_t failures_ = 0;
};

} // namespace lamella
