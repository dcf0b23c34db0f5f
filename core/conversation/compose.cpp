#include "conversation/compose.h"

#include "base/error.h"
#include "base/wording.h"

#include <algorithm>
#include <map>

namespace lamella {
namespace {

Turn emptyTurn(const std::string& role, std::size_t at, std::size_t message) {
    return {.role = role, .begin = at, .end = at, .contentBegin = at, .contentEnd = at, .message = message};
}

std::span<const TokenId> contentOf(const Tokens& tokens, const Turn& turn) {
    return std::span(tokens).subspan(turn.contentBegin, turn.contentEnd - turn.contentBegin);
}

std::string bytesOfTokens(const Tokenizer& tokenizer, std::span<const TokenId> ids) {
    std::string bytes;
    for (const TokenId id : ids) {
        bytes += tokenizer.piece(id);
    }
    return bytes;
}

/// With each turn's `message` counted in `messages`, and none for the system prompt.
ChatPrompt renderMessages(const Model& model, std::span<const Message> messages, const std::string& system,
                          bool generationPrompt) {
    if (!model.chatTemplate) {
        throw Error(Core::tr("{} has no chat template.", model.name),
                    Core::tr("Start a new chat to continue text."));
    }
    const std::string& preface = system.empty() ? model.systemPrompt : system;
    ChatPrompt prompt = renderChat(*model.chatTemplate, model.tokenizer, preface, messages, generationPrompt,
                                   ContentMarkup::Text);
    const auto isPreface = [](const Turn& turn) { return turn.role == "system" && turn.message == 0U; };
    if (!messages.empty() && messages.front().role != "system" &&
        std::ranges::any_of(prompt.turns, isPreface)) {
        for (Turn& turn : prompt.turns) {
            turn.message = turn.message.value_or(0) == 0 ? std::nullopt : std::optional(*turn.message - 1);
        }
    }
    return prompt;
}

/// Tokenizing a reply afresh may split it otherwise than the model did.
void restoreWrittenTokens(ChatPrompt& prompt, const Transcript& earlier) {
    const Tokenizer& tokenizer = earlier.model->tokenizer;
    std::map<std::optional<std::size_t>, const Turn*> formerTurns;
    for (const Turn& turn : earlier.turns) {
        formerTurns.emplace(turn.message, &turn);
    }
    Tokens ids;
    for (Turn& turn : prompt.turns) {
        std::span<const TokenId> content = contentOf(prompt.ids, turn);
        const Turn* former = formerTurns[turn.message];
        if (isReply(turn) && turn.message && former != nullptr && isReply(*former) &&
            bytesOfTokens(tokenizer, contentOf(earlier.tokens, *former)) ==
                bytesOfTokens(tokenizer, content)) {
            content = contentOf(earlier.tokens, *former);
        }
        const auto add = [&ids](std::span<const TokenId> part) {
            ids.insert(ids.end(), part.begin(), part.end());
            return ids.size();
        };
        const Turn old = turn;
        turn.begin = ids.size();
        turn.contentBegin = add(std::span(prompt.ids).subspan(old.begin, old.contentBegin - old.begin));
        turn.contentEnd = add(content);
        turn.end = add(std::span(prompt.ids).subspan(old.contentEnd, old.end - old.contentEnd));
    }
    prompt.ids = std::move(ids);
}

void spellWithTemplate(Transcript& next, const Transcript& earlier, const std::string& system) {
    ChatPrompt prompt =
        renderMessages(*next.model, std::span(next.messages).first(next.messages.size() - 1), system, true);
    restoreWrittenTokens(prompt, earlier);
    next.tokens = std::move(prompt.ids);
    next.turns = std::move(prompt.turns);
    next.turns.back().message = next.messages.size() - 1;
    addMissingTurns(next);
}

void spellAsRawText(Transcript& next, const Transcript& earlier) {
    const Tokenizer& tokenizer = next.model->tokenizer;
    std::size_t index = 0;
    for (; index + 1 < next.messages.size() &&
           index < std::min(earlier.turns.size(), earlier.messages.size()) &&
           earlier.turns[index].message == index && earlier.messages[index] == next.messages[index];
         ++index) {
        next.turns.push_back(earlier.turns[index]);
    }
    next.tokens = earlier.tokens;
    next.tokens.resize(index == 0 ? 0 : next.turns.back().end);
    for (; index < next.messages.size(); ++index) {
        Turn turn = emptyTurn(next.messages[index].role, next.tokens.size(), index);
        if (const auto leading = tokenizer.leadingToken(); leading && next.tokens.empty()) {
            next.tokens.push_back(*leading);
        }
        turn.contentBegin = next.tokens.size();
        const Tokens added = tokenizer.encode(next.messages[index].content);
        next.tokens.insert(next.tokens.end(), added.begin(), added.end());
        turn.contentEnd = turn.end = next.tokens.size();
        next.turns.push_back(turn);
    }
}

/// The reply's tokens as the template has them, with its closing markup, unless the template rewrites it.
void spellGivenReply(Transcript& next, const std::string& system) {
    const Tokenizer& tokenizer = next.model->tokenizer;
    const std::string& text = next.messages.back().content;
    Tokens content = tokenizer.encodeWithOffsets(text, {}, {{ByteRange{0, text.size()}}}).ids;
    Tokens closing;
    if (!next.isCompletion) {
        const ChatPrompt whole = renderMessages(*next.model, next.messages, system, false);
        const Turn& last = whole.turns.back();
        if (isReply(last) && tokenizer.decode(contentOf(whole.ids, last)) == text) {
            content.assign(contentOf(whole.ids, last).begin(), contentOf(whole.ids, last).end());
        }
        const Tokens& ends = next.model->endTokens;
        if (const auto end =
                std::ranges::find_first_of(whole.ids.begin() + static_cast<std::ptrdiff_t>(last.contentEnd),
                                           whole.ids.end(), ends.begin(), ends.end());
            end != whole.ids.end()) {
            closing.push_back(*end);
        }
    }
    for (const TokenId id : content) {
        next.append(id, std::nullopt);
    }
    next.turns.back().contentEnd = next.tokens.size();
    for (const TokenId id : closing) {
        next.append(id, std::nullopt);
    }
}

} // namespace

void addMissingTurns(Transcript& transcript) {
    std::vector<Turn>& turns = transcript.turns;
    std::vector<bool> hasTurn(transcript.messages.size());
    for (const Turn& turn : turns) {
        if (turn.message) {
            hasTurn[*turn.message] = true;
        }
    }
    std::vector<Turn> all;
    std::size_t index = 0;
    // The last turn is the last message's, so each missing one has a turn to go before.
    for (Turn& turn : turns) {
        for (; index < turn.message; ++index) {
            if (!hasTurn[index]) {
                all.push_back(emptyTurn(transcript.messages[index].role, turn.begin, index));
            }
        }
        all.push_back(std::move(turn));
    }
    turns = std::move(all);
}

Transcript awaitingReply(const Transcript& earlier, std::vector<Message> messages,
                         const std::string& system) {
    Transcript next{
        .model = earlier.model, .isCompletion = earlier.isCompletion, .messages = std::move(messages)};
    next.messages.push_back({.role = "assistant"});
    next.notes.resize(next.messages.size());
    next.isCompletion ? spellAsRawText(next, earlier) : spellWithTemplate(next, earlier, system);
    next.written = earlier.written;
    next.written.resize(sharedLength(earlier.tokens, next.tokens));
    next.written.resize(next.tokens.size());
    return next;
}

Transcript asWritten(const Transcript& earlier, std::vector<Message> messages, const std::string& system) {
    if (messages.empty() || messages.back().role != "assistant") {
        return awaitingReply(earlier, std::move(messages), system);
    }
    Message reply = std::move(messages.back());
    messages.pop_back();
    Transcript next = awaitingReply(earlier, std::move(messages), system);
    next.messages.back() = std::move(reply);
    if (!next.messages.back().content.empty()) {
        spellGivenReply(next, system);
    }
    return next;
}

Transcript branchedAt(const Transcript& earlier, std::size_t position, TokenId id) {
    Transcript next = earlier;
    next.turns.resize(static_cast<std::size_t>(&earlier.turnAt(position) - earlier.turns.data()) + 1);
    Turn& turn = next.turns.back();
    if (!turn.message) {
        // The system prompt becomes a message, which follows those before it.
        turn.message = std::ranges::max(next.turns, {}, &Turn::message).message.value_or(-1) + 1;
    }
    next.messages.resize(*turn.message);
    next.messages.push_back({.role = turn.role});
    next.notes.assign(next.messages.size(), {});
    if (const Writing* before = position > turn.contentBegin ? earlier.writingAt(position - 1) : nullptr;
        before != nullptr && !before->edits.empty()) {
        next.notes.back().writing = {.edits = before->edits};
    }
    for (Turn& before : next.turns) {
        before.message = before.message > turn.message ? std::nullopt : before.message;
    }
    turn.contentBegin = std::min(turn.contentBegin, position);
    next.tokens.resize(position);
    next.written.resize(position);
    next.append(id, std::nullopt);
    next.spellLastMessage(false);
    addMissingTurns(next);
    return next;
}

} // namespace lamella
