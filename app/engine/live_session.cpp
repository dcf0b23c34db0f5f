#include "engine/live_session.h"

#include "analysis/edits.h"
#include "session/placement.h"

namespace lamella {

OpenModel LiveSession::open(const std::shared_ptr<const Model>& model, const SessionOptions& options,
                            const Watch& watch) {
    watch.loading.throwIfCancelled();
    const Session* before = session_ ? session_->loaded() : nullptr;
    if (before != nullptr && model == model_ && options.device == session_->options().device) {
        // Options that cannot fit are refused while the chat still has its cache.
        SessionOptions here = options;
        here.device = before->device().id;
        place(model->spec, model->weights, here, {before->device(), processorDevice()});
    }
    // A device that holds one model may have no room for two.
    release();
    session_ = std::make_unique<RecoveringSession>(
        model, options, [this] { emptySequences(); }, watch.loading);
    model_ = model;
    const Session& session = *session_->loaded();
    return {.model = model,
            .device = session.device(),
            .traits = session.traits(),
            .cache = session.cache(),
            .context = session.context(),
            .identity = identityOf(*model)};
}

void LiveSession::expectModelOf(const Transcript& transcript) const {
    if (transcript.model != model_) {
        throw Cancelled();
    }
}

std::optional<MemoryUse> LiveSession::memory() const {
    if (!session_ || session_->loaded() == nullptr) {
        return std::nullopt;
    }
    return MemoryUse{.report = session_->loaded()->memory(), .cachedTokens = sequence_->size()};
}

void LiveSession::beginReply(const GenerationOptions& options, const ModelEdits& edits) {
    replyEdits_ = edits;
    replyOptions_ = options;
}

void LiveSession::endReply() {
    generation_.reset();
    replySequence_.reset();
}

std::optional<ScoredToken> LiveSession::write(const Tokens& tokens, const Watch& watch) {
    std::optional<ScoredToken> token;
    withSession(watch, [&](Session& session) {
        if (!generation_) {
            replySequence_ = sequenceWith(session, replyEdits_, watch.reading);
            generation_.emplace(session, *replySequence_, tokens, replyOptions_);
        }
        if (const auto next = generation_->next(watch.reading)) {
            token = {next->id, scoreOf(generation_->logits(), next->id)};
        }
    });
    return token;
}

std::optional<StopReason> LiveSession::stopReason() const {
    return generation_ ? generation_->stopReason() : std::nullopt;
}

Inspection LiveSession::inspect(const Transcript& transcript, std::uint32_t position, const Watch& watch) {
    expectModelOf(transcript);
    Inspection inspection{.model = model_, .tokens = transcript.tokens, .edits = transcript.edits};
    inspection.wroteNext = position + 1 < transcript.tokens.size() && transcript.written[position + 1];
    inspection.sampling = transcript.samplingAt(position + 1);
    const Writing* writing = transcript.writingAt(position + 1);
    inspection.wroteWithOtherEdits = writing != nullptr && writing->edits != transcript.edits;
    withSession(watch, [&](Session& session) {
        const std::shared_ptr<Sequence> sequence = sequenceWith(session, transcript.edits, watch.reading);
        inspection.canBeTimed = session.device().hasClock;
        inspection.probes = sequence->edits();
        inspection.trace = session.inspect(*sequence, transcript.tokens, position, {}, watch.reading);
    });
    return inspection;
}

void LiveSession::use(const Transcript& transcript, const Watch& watch,
                      const std::function<void(Session&, Sequence&, Sequence&)>& work) {
    expectModelOf(transcript);
    withSession(watch, [&](Session& session) {
        const std::shared_ptr<Sequence> unedited = unedited_;
        const std::shared_ptr<Sequence> edited = sequenceWith(session, transcript.edits, watch.reading);
        work(session, *edited, *unedited);
    });
}

void LiveSession::clearCache() {
    endReply();
    *unedited_ = {};
    edits_.clear();
    sequence_ = unedited_;
}

std::shared_ptr<Sequence> LiveSession::sequenceWith(Session& session, const ModelEdits& edits,
                                                    const Progress& progress) {
    if (edits != edits_) {
        sequence_ = edits.empty()
                        ? unedited_
                        : std::make_shared<Sequence>(sequence_->edited(probesOf(session, edits, progress)));
        edits_ = edits;
    }
    return sequence_;
}

void LiveSession::emptySequences() {
    for (const std::shared_ptr<Sequence>& sequence : {unedited_, sequence_, replySequence_}) {
        if (sequence) {
            sequence->rewind(0);
        }
    }
}

void LiveSession::release() {
    clearCache();
    if (session_) {
        session_->unload();
    }
}

void LiveSession::withSession(const Watch& watch, const std::function<void(Session&)>& work) {
    watch.reading.throwIfCancelled();
    session_->run(work, watch.loading);
}

} // namespace lamella
