#include "chat/inspector.h"

#include <QScopedValueRollback>
#include <QThreadPool>

#include <algorithm>
#include <utility>

namespace lamella {

Inspector::Inspector(Engine& engine, Conversation& conversation, Selection& selection)
    : engine_(engine), conversation_(conversation), selection_(selection) {
    connect(&selection, &Selection::changed, this, &Inspector::followSelection);
    connect(&conversation, &Conversation::transcriptChanged, this, &Inspector::followTranscript);
    connect(&conversation, &Conversation::replyEnded, this, [this] {
        if (selection_.follows()) {
            selectLatest();
        } else if (!selection_.token() || automatic_) {
            selectLeastCertain();
        }
    });
    connect(&conversation, &Conversation::restarted, this, [this] {
        if (selection_.token()) {
            inspectAgain();
        } else if (conversation_.length() <= conversation_.context()) {
            selectLeastCertain();
        }
    });
    connect(&engine, &Engine::inspected, this, &Inspector::take);
    connect(&engine, &Engine::failed, this, &Inspector::fail);
    connect(&engine, &Engine::progressed, this, [this](Request request, const Activity& activity) {
        if (request == request_) {
            emit progressed(activity);
        }
    });
    // Long enough to be seen, and so that replays take a small share of a quick model's time.
    dwell_.setInterval(120);
    dwell_.setSingleShot(true);
    connect(&dwell_, &QTimer::timeout, this, &Inspector::followReply);
}

void Inspector::pick(std::uint32_t clickedToken) {
    automatic_.reset();
    selection_.setToken(transcript_->positionBehind(clickedToken));
}

void Inspector::run(const CacheJob& job) {
    jobs_.erase(job.topic);
    if (!job.work) {
        engine_.cancel(job.topic);
        return;
    }
    const auto work = [job](JobContext& context) {
        // The page may still show a token of a chat that has been left, or with earlier edits.
        if (job.inspection->model != context.transcript.model ||
            job.inspection->edits != context.transcript.edits ||
            sharedLength(job.inspection->tokens, context.transcript.tokens) <
                std::min(job.length, context.session.context())) {
            throw Cancelled();
        }
        return job.runOn(context.session, context.sequence, context.progress);
    };
    const Request request = engine_.compute(job.topic, job.pace, transcript_, this, work,
                                            [this, topic = job.topic, done = job.done](const auto& result) {
                                                jobs_.erase(topic);
                                                done(*result, {});
                                            });
    jobs_[job.topic] = {request, job.done};
}

void Inspector::followReply() {
    if (selection_.follows() && conversation_.isReplying() && request_ <= answered_ && !dwell_.isActive()) {
        selectLatest();
    }
}

void Inspector::selectLatest() {
    if (const std::uint32_t length = conversation_.length(); length > 1 && transcript_->written[length - 1]) {
        const QScopedValueRollback own(isOwnMove_, true);
        selection_.setToken(length - 2);
    }
}

void Inspector::followTranscript() {
    const QScopedValueRollback own(isOwnMove_, true);
    const SharedTranscript former = std::exchange(transcript_, conversation_.transcript());
    if (!former || former->model != transcript_->model) {
        selection_.setToken(std::nullopt);
    } else if (former->edits != transcript_->edits) {
        engine_.cancelInspections();
        asked_.reset();
    } else if (asked_) {
        // An Inspection tells of the token after the selected one too.
        const std::size_t longer = std::max(former->tokens.size(), transcript_->tokens.size());
        if (sharedLength(former->tokens, transcript_->tokens) < std::min<std::size_t>(*asked_ + 2, longer)) {
            asked_.reset();
        }
    }
    const ModelSpec& spec = transcript_->model->spec;
    selection_.setLimits(conversation_.length(), spec.layers, spec.heads, spec.qkNorm);
    followSelection();
    followReply();
}

void Inspector::followSelection() {
    const auto token = selection_.token();
    if (token != automatic_) {
        automatic_.reset();
    }
    // Choosing another token is how a user holds the page still.
    if (std::exchange(lastToken_, token) != token && !isOwnMove_ && conversation_.isReplying()) {
        selection_.setFollows(false);
    }
    if (!token) {
        forget();
    } else if (token != asked_) {
        asked_ = token;
        if (*token < conversation_.context()) {
            request_ = engine_.inspect(transcript_, *token);
        } else {
            conversation_.offerMoreRoom(conversation_.length());
        }
    }
}

void Inspector::inspectAgain() {
    asked_.reset();
    followSelection();
}

void Inspector::selectLeastCertain() {
    if (const auto position = transcript_->leastCertainPosition(); position && position != automatic_) {
        automatic_ = position;
        headPending_ = true;
        selection_.setToken(position);
    }
}

void Inspector::take(Request request, const std::shared_ptr<const Inspection>& inspection) {
    // One that a later request has overtaken still shows, or a held arrow key would show nothing.
    if (request <= answered_) {
        return;
    }
    answered_ = request;
    std::shared_ptr<const Inspection> former = std::exchange(inspection_, inspection);
    dwell_.start();
    emit inspectionChanged();
    // Giving back the hundreds of megabytes of a long chat's trace would hold up the window.
    QThreadPool::globalInstance()->start([former = std::move(former)] {});
    if (inspection->trace.position == automatic_ && std::exchange(headPending_, false)) {
        emit tellingHeadWanted();
    }
}

void Inspector::fail(Request request, const QString& error) {
    const auto job =
        std::ranges::find_if(jobs_, [&](const auto& entry) { return entry.second.first == request; });
    if (job != jobs_.end()) {
        jobs_.extract(job).mapped().second(nullptr, error);
    }
    if (request != request_) {
        return;
    }
    answered_ = request;
    inspection_.reset();
    emit inspectionChanged();
    if (error.isEmpty()) {
        // It gave way to a model that was being loaded, and that may have failed.
        inspectAgain();
        return;
    }
    emit noticed({.title = tr("The token could not be opened"),
                  .text = error,
                  .isProblem = true,
                  .choices = {{tr("Try again"), [this] { inspectAgain(); }}}});
}

void Inspector::forget() {
    asked_.reset();
    if (!inspection_ && request_ <= answered_) {
        return;
    }
    engine_.cancelInspections();
    answered_ = std::max(answered_, request_);
    request_ = 0;
    inspection_.reset();
    emit inspectionChanged();
}

} // namespace lamella
