#pragma once

#include "conversation/transcript.h"

#include <nlohmann/json_fwd.hpp>

namespace lamella {

struct ModelIdentity {
    std::string name;
    /// Such as BF16 or Q4_K_M.
    std::string format;
    /// Where it was last opened from.
    std::string path;
    /// The same wherever the model's files are moved.
    std::string fingerprint;
};

ModelIdentity identityOf(const Model& model);

/// For the next reply.
struct ChatSettings {
    /// Empty for the model's own.
    std::string system;
    /// Its seed is not used.
    Sampling sampling;
    /// With none, each reply draws its own.
    std::optional<std::uint32_t> seed;
};

/// A branch's tokens up to one message, as a change to those up to its parent. A template may rewrite earlier
/// turns, so not all of the parent's need be kept.
struct TokenChange {
    std::size_t keptTokens = 0;
    Tokens ids;
    /// One for each id.
    std::vector<std::optional<float>> written;
    std::size_t keptTurns = 0;
    std::vector<Turn> turns;
};

/// An index into ChatRecord::messages.
using MessageId = std::size_t;

struct StoredMessage {
    /// Always an earlier one.
    std::optional<MessageId> parent;
    Message message;
    std::optional<Writing> writing;
    /// Only the last of the messages that were added together has one.
    std::optional<TokenChange> tokens;
};

/// A whole conversation: a tree of messages that only grows.
struct ChatRecord {
    /// Empty until the user gives one.
    std::string title;
    /// In seconds since 1970.
    std::int64_t created = 0;
    std::int64_t updated = 0;
    ModelIdentity model;
    bool isCompletion = false;
    ChatSettings settings;
    /// The active ones, for every branch.
    ModelEdits edits;
    std::vector<StoredMessage> messages;
    /// The last message of the branch on show.
    std::optional<MessageId> current;
    /// Why this release may only read it; empty for most.
    std::string unsupported;
    /// The file as it was read, for the fields that this release does not know.
    std::shared_ptr<const nlohmann::ordered_json> original;

    /// From the first message to `current`.
    std::vector<MessageId> branch() const;
    /// Those with its parent, itself included, oldest first.
    std::vector<MessageId> siblingsOf(MessageId id) const;
    /// The newest message that follows from `id`.
    MessageId newestAfter(MessageId id) const;
    /// `title`, or else the start of the first question.
    std::string caption() const;
    /// The current branch, after the system prompt if there is one.
    std::vector<Message> plainMessages() const;

    /// Whether the tokens are this model's.
    bool belongsTo(const Model& other, const ModelIdentity& identity) const;
    /// The current branch. `owner` is the model that it belongs to, or null for the text alone.
    Transcript transcript(const std::shared_ptr<const Model>& owner) const;
    /// Makes `next` the current branch. Its first `shared` messages are those of the present one.
    void addBranch(const Transcript& next, std::size_t shared);
    /// After the last message of the current branch has grown.
    void updateLast(const Transcript& grown);
};

} // namespace lamella
