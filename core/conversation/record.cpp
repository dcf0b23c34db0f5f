#include "conversation/record.h"

#include "conversation/compose.h"
#include "text/unicode.h"

#include <algorithm>
#include <map>

namespace lamella {
namespace {

void applyChanges(const ChatRecord& record, std::span<const MessageId> path, Transcript& transcript) {
    for (const MessageId id : path) {
        if (const auto& change = record.messages[id].tokens) {
            transcript.tokens.resize(change->keptTokens);
            transcript.tokens.insert(transcript.tokens.end(), change->ids.begin(), change->ids.end());
            transcript.written.resize(change->keptTokens);
            transcript.written.insert(transcript.written.end(), change->written.begin(),
                                      change->written.end());
            transcript.turns.resize(change->keptTurns);
            transcript.turns.insert(transcript.turns.end(), change->turns.begin(), change->turns.end());
        }
    }
}

template <typename Item>
std::size_t sharedItems(const std::vector<Item>& first, const std::vector<Item>& second) {
    return static_cast<std::size_t>(std::ranges::mismatch(first, second).in1 - first.begin());
}

template <typename Item>
std::vector<Item> itemsFrom(const std::vector<Item>& items, std::size_t first) {
    return {items.begin() + static_cast<std::ptrdiff_t>(first), items.end()};
}

/// A branch that opens with a system message of its own takes none from the settings.
bool takesSystemPrompt(const ChatRecord& record, const std::vector<Message>& branch) {
    return !record.isCompletion && !record.settings.system.empty() &&
           (branch.empty() || branch.front().role != "system");
}

} // namespace

std::vector<MessageId> ChatRecord::branch() const {
    std::vector<MessageId> path;
    for (auto id = current; id; id = messages[*id].parent) {
        path.push_back(*id);
    }
    std::ranges::reverse(path);
    return path;
}

std::vector<MessageId> ChatRecord::siblingsOf(MessageId id) const {
    std::vector<MessageId> siblings;
    for (MessageId other = 0; other < messages.size(); ++other) {
        if (messages[other].parent == messages[id].parent) {
            siblings.push_back(other);
        }
    }
    return siblings;
}

MessageId ChatRecord::newestAfter(MessageId id) const {
    std::vector<bool> follows(messages.size());
    follows[id] = true;
    MessageId newest = id;
    for (MessageId other = id + 1; other < messages.size(); ++other) {
        follows[other] = messages[other].parent && follows[*messages[other].parent];
        newest = follows[other] ? other : newest;
    }
    return newest;
}

std::string ChatRecord::caption() const {
    constexpr std::size_t longestCaption = 120;
    const auto question = std::ranges::find_if(
        messages, [](const StoredMessage& stored) { return stored.message.role != "system"; });
    if (!title.empty() || question == messages.end()) {
        return title;
    }
    std::string_view text = question->message.content;
    text.remove_prefix(leadingBytes(text, isSpace));
    std::size_t length = std::min({text.find('\n'), text.size(), longestCaption});
    while (length < text.size() && isContinuationByte(text[length])) {
        --length;
    }
    return std::string(text.substr(0, length));
}

std::vector<Message> ChatRecord::plainMessages() const {
    std::vector<Message> plain;
    for (const MessageId id : branch()) {
        plain.push_back(messages[id].message);
    }
    if (!plain.empty() && plain.back() == Message{.role = "assistant"}) {
        plain.pop_back();
    }
    if (takesSystemPrompt(*this, plain)) {
        plain.insert(plain.begin(), {"system", settings.system});
    }
    return plain;
}

bool ChatRecord::belongsTo(const Model& other, const ModelIdentity& identity) const {
    const auto isKnown = [&](const StoredMessage& stored) {
        return !stored.tokens ||
               std::ranges::all_of(stored.tokens->ids, [&](TokenId id) { return id < other.spec.vocab; });
    };
    // A copy with the same weights may have another template, so it stands in only for one that is gone.
    std::error_code unreadable;
    const bool isInPlace = model.path == identity.path || !std::filesystem::exists(model.path, unreadable);
    return unsupported.empty() && isInPlace && model.fingerprint == identity.fingerprint &&
           std::ranges::all_of(messages, isKnown);
}

Transcript ChatRecord::transcript(const std::shared_ptr<const Model>& owner) const {
    Transcript shown{.model = owner, .isCompletion = isCompletion, .edits = edits};
    std::map<std::optional<MessageId>, std::size_t> children;
    std::vector<std::size_t> places;
    places.reserve(messages.size());
    for (const StoredMessage& stored : messages) {
        places.push_back(children[stored.parent]++);
    }
    const std::vector<MessageId> path = branch();
    for (const MessageId id : path) {
        shown.messages.push_back(messages[id].message);
        shown.notes.push_back({places[id], children[messages[id].parent], messages[id].writing});
    }
    if (owner) {
        applyChanges(*this, path, shown);
        addMissingTurns(shown);
        return shown;
    }
    for (std::size_t index = 0; index < path.size(); ++index) {
        shown.turns.push_back({.role = shown.messages[index].role, .message = index});
    }
    if (!path.empty() && takesSystemPrompt(*this, shown.messages)) {
        shown.system = settings.system;
        shown.turns.insert(shown.turns.begin(), {.role = "system"});
    }
    return shown;
}

void ChatRecord::addBranch(const Transcript& next, std::size_t shared) {
    current = shared == 0 ? std::nullopt : std::optional(branch()[shared - 1]);
    for (const Message& message : std::span(next.messages).subspan(shared)) {
        messages.push_back({.parent = current, .message = message});
        current = messages.size() - 1;
    }
    updateLast(next);
}

void ChatRecord::updateLast(const Transcript& grown) {
    const std::vector<MessageId> path = branch();
    Transcript before;
    applyChanges(*this, std::span(path).first(path.size() - 1), before);
    const std::size_t keptTokens =
        std::min(sharedItems(before.tokens, grown.tokens), sharedItems(before.written, grown.written));
    const std::size_t keptTurns = std::min(sharedItems(before.turns, grown.turns), grown.turns.size() - 1);
    StoredMessage& last = messages[path.back()];
    last.message = grown.messages.back();
    last.writing = grown.notes.back().writing;
    last.tokens = {keptTokens, itemsFrom(grown.tokens, keptTokens), itemsFrom(grown.written, keptTokens),
                   keptTurns, itemsFrom(grown.turns, keptTurns)};
}

} // namespace lamella
