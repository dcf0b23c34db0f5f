#pragma once

#include "chat/active_edits.h"
#include "chat/chat_reader.h"
#include "chat/chat_store.h"
#include "chat/notice.h"

#include <QElapsedTimer>
#include <QObject>

#include <map>

namespace lamella {

/// The chat on show, which is saved whenever it changes. It is live while its own model is open; otherwise it
/// can only be read. Messages are counted along the current branch.
class Conversation : public QObject {
    Q_OBJECT

public:
    Conversation(Engine& engine, ChatStore& store);
    ~Conversation() override;

    /// What the open model has before it: null until one is open, and empty while the chat is not live.
    const SharedTranscript& transcript() const { return transcript_; }
    /// Never null. It has no model while the chat is not live.
    const SharedTranscript& shown() const { return shown_; }
    const ChatRecord& record() const { return record_; }
    const ModelIdentity& openModel() const { return identity_; }
    QString fileName() const { return store_.nameOf(file_); }
    ChatStore& store() const { return store_; }
    ChatReader& reader() { return reader_; }
    const ChatReader& reader() const { return reader_; }
    ActiveEdits& edits() { return edits_; }
    const ActiveEdits& edits() const { return edits_; }
    std::uint32_t length() const;
    std::uint32_t context() const { return context_; }
    bool isLive() const { return shown_->model != nullptr; }
    bool isReplying() const { return request_ != 0; }
    bool canWrite() const { return isLive() && !isReplying(); }

    void startNew();
    /// Asks for the chat's model if another is open.
    void open(const QString& name);
    /// Returns the path of its model, or nothing if no chat is saved.
    QString showLatest();
    void rename(const QString& name, const QString& title);
    void remove(const QString& name);
    /// A new chat from a file of messages, or a copy of a saved one.
    void import(const QString& path);
    /// A new chat with the current branch's text.
    void copyToOpenModel();
    /// A new chat with exactly these tokens of the open model, and no edits.
    void startFrom(const Transcript& transcript, const QString& title);
    void setSettings(const ChatSettings& settings);
    /// Only for an empty chat.
    void setCompletion(bool isCompletion);
    void showBranch(std::size_t message, int step);

    // Those that return false have changed nothing, and a notice says why.
    bool send(const QString& text);
    /// On a new branch. The model answers an edited question.
    bool edit(std::size_t message, const QString& text);
    /// A reply that was written elsewhere. With no `question`, it is another answer to the last one.
    bool addReply(const QString& question, const QString& reply);
    /// With no `sampling`, that of the settings.
    void regenerate(std::size_t message, const std::optional<Sampling>& sampling = {});
    /// The model goes on from `id`, in place of the token at `position`.
    void branch(std::uint32_t position, TokenId id);
    bool canResume() const;
    void resume();
    void stop();
    void offerMoreRoom(std::size_t tokens);
    /// False, after a notice with that title, if `action` throws.
    bool attempt(const QString& title, const std::function<void()>& action);

signals:
    /// The tokens from `position` on are about to give way to others.
    void aboutToReplace(std::size_t position);
    void transcriptChanged();
    void shownChanged();
    /// Another chat is on show, or another model is open.
    void switched();
    /// The title, the settings or the set of saved chats.
    void recordChanged();
    /// The chat can be inspected afresh: it is new, its cache has been rebuilt, or the context has changed.
    void restarted();
    void replyingChanged();
    void replyEnded();
    void progressed(const lamella::Activity& activity);
    /// The message that did not fit now does.
    void resendWanted();
    void noticed(const lamella::Notice& notice);
    void contextWanted(std::uint32_t context);
    void modelWanted(const QString& folder);

private:
    // conversation.cpp
    void adopt(const OpenModel& open);
    void load(const QString& name);
    ChatRecord emptyRecord() const;
    void switchTo(ChatStore::Handle file, ChatRecord record);
    void showRecord();
    void followEdits();
    void publish(Transcript next);
    void startWith(std::vector<Message> messages, ChatRecord record);
    void startChat(ChatRecord record, const Transcript& first);
    void save();
    void offerUndoOfDeletion();

    // conversation_replies.cpp
    void connectReplies();
    std::vector<Message> firstMessages(std::size_t count) const;
    /// Adds the branch that `compose` makes, and lets the model go on with it. `again` is for a larger
    /// context.
    bool write(const std::function<Transcript()>& compose, std::size_t shared, std::function<void()> again,
               const std::optional<Sampling>& sampling = {});
    bool insert(std::vector<Message> messages, std::size_t shared);
    void ask(const std::optional<Sampling>& given = {});
    void takePart(const ReplyPart& part);
    void endReply(Ending ending);
    void finishReply(const ReplyEnd& end);
    void abandonReply();

    Engine& engine_;
    ChatStore& store_;
    ChatReader reader_;
    ActiveEdits edits_;
    std::shared_ptr<const Model> model_;
    ModelIdentity identity_;
    std::uint32_t context_ = 0;
    ChatStore::Handle file_ = ChatStore::create();
    ChatRecord record_;
    /// While a page's own text is on show, what the next new chat starts as.
    std::optional<ChatRecord> nextRecord_;
    SharedTranscript shown_ = std::make_shared<const Transcript>();
    SharedTranscript transcript_;
    /// By a model's path, the chat that it had when another model was opened.
    std::map<std::string, QString> leftOff_;
    /// What brings each deleted chat back, the latest last.
    std::vector<std::function<void()>> restorers_;
    Request request_ = 0;
    bool hasWritten_ = false;
    QElapsedTimer sinceSave_;
    std::function<void()> retry_;
    std::optional<std::uint32_t> awaitedContext_;
};

} // namespace lamella
