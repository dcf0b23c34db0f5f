#include "chat/conversation.h"

#include "conversation/compose.h"
#include "session/model_planner.h"
#include "widgets/figures.h"

#include <QRandomGenerator>

#include <algorithm>
#include <utility>

// The part of Conversation that adds to the chat.
namespace lamella {
namespace {

/// A model that continues text may never write an end token.
constexpr std::uint32_t completionLength = 256;
constexpr int millisecondsBetweenSaves = 2000;

} // namespace

void Conversation::connectReplies() {
    connect(&engine_, &Engine::progressed, this, [this](Request request, const Activity& activity) {
        if (request == request_) {
            emit progressed(activity);
        }
    });
    connect(&engine_, &Engine::wrote, this, [this](Request request, const ReplyPart& part) {
        if (request == request_) {
            takePart(part);
        }
    });
    connect(&engine_, &Engine::replyEnded, this, [this](Request request, const ReplyEnd& end) {
        if (request == request_) {
            finishReply(end);
        }
    });
}

bool Conversation::send(const QString& text) {
    return edit(shown_->messages.size(), text);
}

bool Conversation::edit(std::size_t message, const QString& text) {
    std::vector<Message> messages = firstMessages(message);
    messages.push_back(
        {message < shown_->messages.size() ? shown_->messages[message].role : "user", text.toStdString()});
    if (messages.back().role == "assistant") {
        return insert(std::move(messages), message);
    }
    return write([&] { return awaitingReply(*shown_, messages, record_.settings.system); }, message,
                 [this] { emit resendWanted(); });
}

bool Conversation::addReply(const QString& question, const QString& reply) {
    std::vector<Message> messages = shown_->messages;
    if (question.isEmpty() && !messages.empty() && messages.back().role == "assistant") {
        messages.pop_back();
    }
    const std::size_t shared = messages.size();
    if (!question.isEmpty()) {
        messages.push_back({"user", question.toStdString()});
    }
    messages.push_back({"assistant", reply.toStdString()});
    return insert(std::move(messages), shared);
}

void Conversation::regenerate(std::size_t message, const std::optional<Sampling>& sampling) {
    write([&] { return awaitingReply(*shown_, firstMessages(message), record_.settings.system); }, message,
          [=, this] { regenerate(message, sampling); }, sampling);
}

void Conversation::branch(std::uint32_t position, TokenId id) {
    if (position >= length()) {
        return;
    }
    abandonReply();
    Transcript next = branchedAt(*shown_, position, id);
    const std::size_t shared = next.messages.size() - 1;
    write([&] { return std::move(next); }, shared, [=, this] { branch(position, id); });
}

bool Conversation::canResume() const {
    return canWrite() && shown_->canGoOn();
}

void Conversation::resume() {
    if (!canResume()) {
        return;
    }
    if (length() >= context_) {
        retry_ = [this] { resume(); };
        offerMoreRoom(length());
    } else {
        ask();
    }
}

void Conversation::stop() {
    // It does not wait for the engine, which may be busy with an inspection.
    if (isReplying()) {
        abandonReply();
        emit replyEnded();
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
    const std::uint32_t trained = model_->spec.trainedContext;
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

std::vector<Message> Conversation::firstMessages(std::size_t count) const {
    std::vector<Message> messages = shown_->messages;
    messages.resize(std::min(count, messages.size()));
    return messages;
}

bool Conversation::write(const std::function<Transcript()>& compose, std::size_t shared,
                         std::function<void()> again, const std::optional<Sampling>& sampling) {
    Transcript next;
    if (!canWrite() || !attempt(tr("The model could not reply"), [&] { next = compose(); })) {
        return false;
    }
    if (next.tokens.size() >= context_) {
        retry_ = std::move(again);
        offerMoreRoom(next.tokens.size());
        return false;
    }
    record_.addBranch(next, shared);
    publish(record_.transcript(model_));
    if (shown_->canGoOn()) {
        ask(sampling);
    } else {
        finishReply({Ending::Finished});
    }
    emit recordChanged();
    return true;
}

bool Conversation::insert(std::vector<Message> messages, std::size_t shared) {
    const auto add = [&] {
        record_.addBranch(asWritten(*shown_, std::move(messages), record_.settings.system), shared);
    };
    if (!canWrite() || !attempt(tr("The reply could not be added"), add)) {
        return false;
    }
    record_.updated = QDateTime::currentSecsSinceEpoch();
    save();
    showRecord();
    emit recordChanged();
    return true;
}

void Conversation::ask(const std::optional<Sampling>& given) {
    retry_ = nullptr;
    Sampling sampling = record_.settings.sampling;
    sampling.seed = record_.settings.seed.value_or(QRandomGenerator::global()->generate());
    sampling = given.value_or(sampling);
    Transcript next = *shown_;
    std::optional<Writing>& writing = next.notes.back().writing;
    writing = {.sampling = sampling, .edits = writing ? writing->edits : ModelEdits()};
    for (const ModelEdit& edit : record_.edits) {
        writing->edits = withEdit(writing->edits, edit);
    }
    record_.updateLast(next);
    record_.updated = QDateTime::currentSecsSinceEpoch();
    save();
    hasWritten_ = false;
    reader_.setPaused(true);
    publish(std::move(next));
    request_ = engine_.reply({.transcript = shown_,
                              .sampling = sampling,
                              .maxTokens = record_.isCompletion ? completionLength : UINT32_MAX});
    emit replyingChanged();
}

void Conversation::takePart(const ReplyPart& part) {
    // Once a word of the reply can be seen, all that came before it is on disk.
    if (!std::exchange(hasWritten_, true)) {
        store_.flush();
    }
    Transcript next = *shown_;
    std::size_t position = next.tokens.size();
    for (const ScoredToken& token : part.tokens) {
        next.append(token.id, token.score.probability);
    }
    next.spellLastMessage(false);
    next.notes.back().writing->tokensPerSecond = part.tokensPerSecond;
    if (sinceSave_.hasExpired(millisecondsBetweenSaves)) {
        record_.updateLast(next);
        save();
    }
    for (const ScoredToken& token : part.tokens) {
        reader_.setScore(position++, token.score);
    }
    publish(std::move(next));
}

void Conversation::endReply(Ending ending) {
    request_ = 0;
    Transcript next = *shown_;
    next.spellLastMessage(true);
    if (auto& writing = next.notes.back().writing) {
        writing->ending = ending;
    }
    record_.updateLast(next);
    record_.updated = QDateTime::currentSecsSinceEpoch();
    save();
    publish(std::move(next));
    reader_.setPaused(false);
    emit replyingChanged();
}

void Conversation::finishReply(const ReplyEnd& end) {
    endReply(end.ending);
    const auto goOn = [this] { resume(); };
    if (end.ending == Ending::Finished && !record_.isCompletion && shown_->messages.back().role == "user") {
        // The model has finished a question that was branched from, and now answers it.
        regenerate(shown_->messages.size());
        return;
    }
    if (end.ending == Ending::ContextFull) {
        retry_ = goOn;
        offerMoreRoom(length());
    } else if (end.ending == Ending::Length) {
        emit noticed({.title = tr("Paused after %1 tokens").arg(completionLength),
                      .choices = {{tr("Continue"), goOn}}});
    } else if (end.ending == Ending::Failed) {
        emit noticed({.title = tr("The model could not reply"),
                      .text = end.error,
                      .isProblem = true,
                      .choices = {{tr("Try again"), goOn}}});
    }
    emit replyEnded();
}

void Conversation::abandonReply() {
    if (isReplying()) {
        engine_.stopReply();
        endReply(Ending::Stopped);
    }
}

} // namespace lamella
