#include "engine/live_session.h"

#include "analysis/edits.h"
#include "session/placement.h"

#include <QScopedValueRollback>

namespace lamella {

OpenModel LiveSession::open(const std::shared_ptr<const Model>& model, const SessionOptions& options,
                            const Watch& watch) {
    watch.loading.throwIfCancelled();
    if (session_ && model == model_ && options.device == options_.device) {
        // Options that cannot fit are refused while the chat still has its cache.
        SessionOptions here = options;
        here.device = session_->device().id;
        place(model->spec, model->weights, here, {session_->device(), processorDevice()});
    }
    // A device that holds one model may have no room for two.
    release();
    session_ = std::make_unique<Session>(model, options, watch.loading);
    model_ = model;
    options_ = options;
    context_ = session_->context();
    return {.model = model,
            .device = session_->device(),
            .traits = session_->traits(),
            .cache = session_->cache(),
            .context = context_,
            .identity = identityOf(*model)};
}

void LiveSession::expectModelOf(const Transcript& transcript) const {
    if (transcript.model != model_) {
        throw Cancelled();
    }
}

std::optional<MemoryUse> LiveSession::memory() const {
    if (!session_) {
        return std::nullopt;
    }
    return MemoryUse{.report = session_->memory(), .cachedTokens = sequence_->size()};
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
    withSession(watch, [&] {
        if (!generation_) {
            replySequence_ = sequenceWith(replyEdits_, watch.reading);
            generation_.emplace(*session_, *replySequence_, tokens, replyOptions_);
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
    withSession(watch, [&] {
        const std::shared_ptr<Sequence> sequence = sequenceWith(transcript.edits, watch.reading);
        inspection.probes = sequence->edits();
        inspection.trace = session_->inspect(*sequence, transcript.tokens, position, {}, watch.reading);
    });
    return inspection;
}

void LiveSession::use(const Transcript& transcript, const Watch& watch,
                      const std::function<void(Session&, Sequence&, Sequence&)>& work) {
    expectModelOf(transcript);
    withSession(watch, [&] {
        const std::shared_ptr<Sequence> unedited = unedited_;
        const std::shared_ptr<Sequence> edited = sequenceWith(transcript.edits, watch.reading);
        work(*session_, *edited, *unedited);
    });
}

void LiveSession::clearCache() {
    endReply();
    *unedited_ = {};
    edits_.clear();
    sequence_ = unedited_;
}

std::shared_ptr<Sequence> LiveSession::sequenceWith(const ModelEdits& edits, const Progress& progress) {
    if (edits != edits_) {
        sequence_ = edits.empty()
                        ? unedited_
                        : std::make_shared<Sequence>(sequence_->edited(probesOf(*session_, edits, progress)));
        edits_ = edits;
    }
    return sequence_;
}

bool LiveSession::stillWorks() {
    try {
        Sequence trial;
        session_->decode(trial, 0);
        return true;
    } catch (const std::exception&) {
        return false;
    }
}

void LiveSession::release() {
    clearCache();
    session_.reset();
}

void LiveSession::withSession(const Watch& watch, const std::function<void()>& work) {
    watch.reading.throwIfCancelled();
    if (inUse_) {
        return work();
    }
    const QScopedValueRollback used(inUse_, true);
    if (session_) {
        try {
            return work();
        } catch (const Cancelled&) {
            throw;
        } catch (const std::exception&) {
            if (stillWorks()) {
                throw;
            }
            // The device may be lost or full. Any other cause comes up again below.
            release();
        }
    }
    session_ = std::make_unique<Session>(model_, options_, watch.loading);
    work();
}

} // namespace lamella
