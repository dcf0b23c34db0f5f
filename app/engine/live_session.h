#pragma once

#include "conversation/transcript.h"
#include "engine/replies.h"
#include "engine/requests.h"
#include "session/generation.h"

#include <functional>
#include <memory>
#include <optional>

namespace lamella {

/// The open model's Session and the chat's cache, on the engine thread. Each call brings its own tokens, so a
/// Session that failed, or gave way to one that did, is rebuilt when it is next needed.
class LiveSession {
public:
    struct Watch {
        Progress loading;
        Progress reading;
    };

    OpenModel open(const std::shared_ptr<const Model>& model, const SessionOptions& options,
                   const Watch& watch);
    /// Throws Cancelled for a request that was made before another model was opened.
    void expectModelOf(const Transcript& transcript) const;
    std::uint32_t context() const { return context_; }
    std::optional<MemoryUse> memory() const;

    void beginReply(const GenerationOptions& options);
    /// The token that follows `tokens`, or none when the reply is over.
    std::optional<ScoredToken> write(const Tokens& tokens, const Watch& watch);
    std::optional<StopReason> stopReason() const;

    Inspection inspect(const Transcript& transcript, std::uint32_t position, const Watch& watch);
    void use(const Transcript& transcript, const Watch& watch,
             const std::function<void(Session&, Sequence&)>& work);
    void clearCache();

private:
    void release();
    void withSession(const Watch& watch, const std::function<void()>& work);

    std::shared_ptr<const Model> model_;
    SessionOptions options_;
    std::uint32_t context_ = 0;
    /// Whether a job holds references to the Session, which must then stay.
    bool inUse_ = false;
    GenerationOptions replyOptions_;
    std::unique_ptr<Session> session_;
    Sequence sequence_;
    std::optional<Generation> generation_;
};

} // namespace lamella
