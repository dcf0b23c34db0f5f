#pragma once

#include "chat/notice.h"
#include "engine/engine.h"

#include <QObject>

#include <filesystem>
#include <map>

namespace lamella {

/// The chat with the open model. Each model keeps its own for as long as the window is open.
class Conversation : public QObject {
    Q_OBJECT

public:
    explicit Conversation(Engine& engine);

    /// Null until a model is open.
    const SharedTranscript& transcript() const { return transcript_; }
    std::uint32_t length() const;
    std::uint32_t context() const { return context_; }
    bool isReplying() const { return request_ != 0; }

    void send(const QString& message, const Sampling& sampling);
    void stop();
    void startNew();
    void offerMoreRoom(std::size_t tokens);

signals:
    void transcriptChanged();
    /// Follows the transcriptChanged of a new model, a new context or a new chat.
    void restarted();
    void replyingChanged();
    void replyEnded();
    void progressed(const lamella::Activity& activity);
    /// The message did not enter the conversation, and goes back to its box.
    void messageReturned(const QString& message);
    void resendWanted();
    void noticed(const lamella::Notice& notice);
    void contextWanted(std::uint32_t context);
    void modelWanted(const QString& folder);

private:
    void adopt(const OpenModel& open);
    void switchTo(const std::shared_ptr<const Model>& model);
    void restart(const Transcript& transcript);
    void ask(const std::optional<std::string>& message);
    void resume();
    void finishReply(const ReplyEnd& end);
    void abandonReply();
    void returnMessage();

    Engine& engine_;
    SharedTranscript transcript_;
    std::map<std::filesystem::path, SharedTranscript> setAside_;
    std::uint32_t context_ = 0;
    Request request_ = 0;
    Sampling sampling_;
    std::optional<QString> unaccepted_;
    std::function<void()> retry_;
    std::optional<std::uint32_t> awaitedContext_;
};

} // namespace lamella
