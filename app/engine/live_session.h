#pragma once

#include "conversation/transcript.h"
#include "engine/replies.h"
#include "engine/requests.h"
#include "session/generation.h"
#include "session/recovering_session.h"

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
    std::uint32_t context() const { return session_ ? session_->context() : 0; }
    std::optional<MemoryUse> memory() const;

    void beginReply(const GenerationOptions& options, const ModelEdits& edits);
    /// The token that follows `tokens`, or none when the reply is over.
    std::optional<ScoredToken> write(const Tokens& tokens, const Watch& watch);
    std::optional<StopReason> stopReason() const;
    void endReply();

    Inspection inspect(const Transcript& transcript, std::uint32_t position, const Watch& watch);
    void use(const Transcript& transcript, const Watch& watch,
             const std::function<void(Session&, Sequence& edited, Sequence& unedited)>& work);
    void clearCache();
    /// Frees the device. No job may be using the Session.
    void release();

private:
    /// Its user shares it, because other edits may take its place while a long job yields.
    std::shared_ptr<Sequence> sequenceWith(Session& session, const ModelEdits& edits,
                                           const Progress& progress);
    void emptySequences();
    void withSession(const Watch& watch, const std::function<void(Session&)>& work);

    std::shared_ptr<const Model> model_;
    GenerationOptions replyOptions_;
    ModelEdits replyEdits_;
    std::unique_ptr<RecoveringSession> session_;
    /// Set aside while there are edits, so that removing them brings back the very same numbers.
    std::shared_ptr<Sequence> unedited_ = std::make_shared<Sequence>();
    ModelEdits edits_;
    /// Runs with `edits_`.
    std::shared_ptr<Sequence> sequence_ = unedited_;
    std::shared_ptr<Sequence> replySequence_;
    std::optional<Generation> generation_;
};

} // namespace lamella
