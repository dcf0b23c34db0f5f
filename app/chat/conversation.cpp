#include "chat/conversation.h"

#include "session/model_planner.h"
#include "widgets/figures.h"

#include <algorithm>
#include <utility>

namespace lamella {
namespace {

/// A model with no template may never write an end token.
constexpr std::uint32_t completionLength = 256;

bool readsAlike(const Transcript& transcript, const Model& model) {
    const Model& former = *transcript.model;
    return former.chatTemplate.has_value() == model.chatTemplate.has_value() &&
           std::ranges::all_of(transcript.tokens, [&](TokenId id) {
               return id < model.spec.vocab && former.tokenizer.piece(id) == model.tokenizer.piece(id);
           });
}

} // namespace

Conversation::Conversation(Engine& engine) : engine_(engine) {
    connect(&engine, &Engine::opened, this, [this](Request, const OpenModel& open) { adopt(open); });
    connect(&engine, &Engine::progressed, this, [this](Request request, const Activity& activity) {
        if (request == request_) {
            emit progressed(activity);
        }
    });
    connect(&engine, &Engine::wrote, this, [this](Request request, const SharedTranscript& transcript) {
        if (request == request_) {
            unaccepted_.reset();
            transcript_ = transcript;
            emit transcriptChanged();
        }
    });
    connect(&engine, &Engine::replyEnded, this, [this](Request request, const ReplyEnd& end) {
        if (request == request_) {
            finishReply(end);
        }
    });
}

std::uint32_t Conversation::length() const {
    return transcript_ ? static_cast<std::uint32_t>(transcript_->tokens.size()) : 0;
}

void Conversation::send(const QString& message, const Sampling& sampling) {
    sampling_ = sampling;
    unaccepted_ = message;
    ask(message.toStdString());
}

void Conversation::stop() {
    engine_.stopReply();
}

void Conversation::startNew() {
    if (!transcript_) {
        return;
    }
    abandonReply();
    const SharedTranscript former = transcript_;
    engine_.clearCache();
    restart({.model = former->model});
    if (!former->tokens.empty()) {
        emit noticed({.title = tr("The chat was cleared"),
                      .choices = {{tr("Undo"), [this, former] { restart(*former); }}}});
    }
}

void Conversation::offerMoreRoom(std::size_t tokens) {
    Notice notice{.title = tr("The context is full"), .isProblem = true};
    notice.text = tokens > context_ ? tr("The chat needs %1 tokens, and the context holds %2.")
                                          .arg(countText(tokens), countText(context_))
                                    : tr("All %1 tokens are in use.").arg(countText(context_));
    std::uint64_t larger = context_;
    while (larger <= tokens) {
        larger *= 2;
    }
    const std::uint32_t trained = transcript_->model->spec.trainedContext;
    if (tokens < trained) {
        larger = std::min<std::uint64_t>(larger, trained);
    }
    if (larger > maxContext) {
        notice.text += tr(" Shorten the message, or start a new chat.");
    } else {
        notice.text += tr(" Enlarge the context to go on, or start a new chat.");
        if (larger > trained) {
            notice.text += tr(" Replies may get worse past the %1 tokens that the model was trained on.")
                               .arg(countText(trained));
        }
        notice.choices.push_back({tr("Enlarge to %1").arg(countText(larger)), [this, larger] {
                                      awaitedContext_ = static_cast<std::uint32_t>(larger);
                                      emit contextWanted(*awaitedContext_);
                                  }});
    }
    notice.choices.push_back({tr("New chat"), [this] { startNew(); }});
    emit noticed(notice);
}

void Conversation::adopt(const OpenModel& open) {
    context_ = open.context;
    if (!transcript_ || transcript_->model != open.model) {
        switchTo(open.model);
        return;
    }
    emit transcriptChanged();
    emit restarted();
    if (std::exchange(awaitedContext_, std::nullopt) == context_ && retry_) {
        std::exchange(retry_, nullptr)();
    }
}

void Conversation::switchTo(const std::shared_ptr<const Model>& model) {
    abandonReply();
    const SharedTranscript former = length() > 0 ? transcript_ : nullptr;
    if (former) {
        setAside_[former->model->folder] = former;
    }
    const auto found = setAside_.extract(model->folder);
    const bool returns = found && readsAlike(*found.mapped(), *model);
    Transcript next = returns ? *found.mapped() : Transcript();
    next.model = model;
    restart(next);

    if (found && !returns) {
        emit noticed(
            {.title = tr("The chat starts anew"),
             .text = tr("The model's files have changed, and the earlier chat's tokens no longer apply.")});
    } else if (former && !returns) {
        const QString folder = QString::fromStdString(former->model->folder.string());
        emit noticed({.title = tr("Your chat is kept"),
                      .text = tr("Open %1 again to go on with it, at any time before you close Lamella.")
                                  .arg(QString::fromStdString(former->model->name)),
                      .choices = {{tr("Go back"), [this, folder] { emit modelWanted(folder); }}}});
    }
}

void Conversation::restart(const Transcript& transcript) {
    retry_ = nullptr;
    transcript_ = std::make_shared<Transcript>(transcript);
    emit transcriptChanged();
    emit restarted();
}

void Conversation::ask(const std::optional<std::string>& message) {
    retry_ = nullptr;
    request_ = engine_.reply({.transcript = transcript_,
                              .message = message,
                              .sampling = sampling_,
                              .maxTokens = transcript_->model->chatTemplate ? UINT32_MAX : completionLength});
    emit replyingChanged();
}

void Conversation::resume() {
    if (!isReplying()) {
        ask(std::nullopt);
    }
}

void Conversation::finishReply(const ReplyEnd& end) {
    if (unaccepted_) {
        retry_ = [this] { emit resendWanted(); };
    } else if (end.reason != ReplyEnd::Reason::Finished) {
        retry_ = [this] { resume(); };
    }
    request_ = 0;
    returnMessage();
    emit replyingChanged();

    if (end.reason == ReplyEnd::Reason::ContextFull) {
        offerMoreRoom(end.tokens);
    } else if (end.reason == ReplyEnd::Reason::Length) {
        emit noticed({.title = tr("Paused after %1 tokens").arg(completionLength),
                      .choices = {{tr("Continue"), retry_}}});
    } else if (end.reason == ReplyEnd::Reason::Failed) {
        emit noticed({.title = tr("The model could not reply"),
                      .text = end.error,
                      .isProblem = true,
                      .choices = {{tr("Try again"), retry_}}});
    }
    emit replyEnded();
}

void Conversation::abandonReply() {
    if (std::exchange(request_, 0) != 0) {
        stop();
        returnMessage();
        emit replyingChanged();
    }
}

void Conversation::returnMessage() {
    if (const auto message = std::exchange(unaccepted_, std::nullopt)) {
        emit messageReturned(*message);
    }
}

} // namespace lamella
