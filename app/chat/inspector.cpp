#include "chat/inspector.h"

#include <algorithm>
#include <utility>

namespace lamella {

Inspector::Inspector(Engine& engine, Conversation& conversation, Selection& selection)
    : engine_(engine), conversation_(conversation), selection_(selection) {
    connect(&selection, &Selection::changed, this, &Inspector::followSelection);
    connect(&conversation, &Conversation::transcriptChanged, this, &Inspector::followTranscript);
    connect(&conversation, &Conversation::replyEnded, this, [this] {
        if (!selection_.token() || automatic_) {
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
    connect(&engine, &Engine::cachedRowRead, this, [this](Request request, const CachedRow& row) {
        if (request == rowRequest_) {
            rowRequest_ = 0;
            emit cachedRowRead(row);
        }
    });
}

void Inspector::pick(std::uint32_t clickedToken) {
    automatic_.reset();
    selection_.setToken(transcript_->positionBehind(clickedToken));
}

void Inspector::readCachedRow(std::uint32_t layer, std::uint32_t kvHead, std::uint32_t position) {
    if (position < conversation_.length()) {
        rowRequest_ =
            engine_.readCachedRow(transcript_, {.layer = layer, .kvHead = kvHead, .position = position});
    }
}

void Inspector::followTranscript() {
    const SharedTranscript former = std::exchange(transcript_, conversation_.transcript());
    if (!former || former->model != transcript_->model) {
        selection_.setToken(std::nullopt);
    } else if (asked_) {
        // An Inspection tells of the token after the selected one too.
        const std::size_t longer = std::max(former->tokens.size(), transcript_->tokens.size());
        if (sharedLength(former->tokens, transcript_->tokens) < std::min<std::size_t>(*asked_ + 2, longer)) {
            asked_.reset();
        }
    }
    const ModelSpec& spec = transcript_->model->spec;
    selection_.setLimits(conversation_.length(), spec.layers, spec.heads);
    followSelection();
}

void Inspector::followSelection() {
    const auto token = selection_.token();
    if (token != automatic_) {
        automatic_.reset();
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
    inspection_ = inspection;
    emit inspectionChanged();
    if (inspection->trace.position == automatic_ && std::exchange(headPending_, false)) {
        emit tellingHeadWanted();
    }
}

void Inspector::fail(Request request, const QString& error) {
    if (request != request_ && request != rowRequest_) {
        return;
    }
    if (request == request_) {
        answered_ = request;
        inspection_.reset();
        emit inspectionChanged();
    } else {
        rowRequest_ = 0;
    }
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
    if (!inspection_ && !isWaiting()) {
        return;
    }
    engine_.cancelInspections();
    answered_ = std::max(answered_, request_);
    request_ = rowRequest_ = 0;
    inspection_.reset();
    emit inspectionChanged();
}

} // namespace lamella
