#include "engine/transcript.h"

#include <QString>

#include <algorithm>
#include <utility>

namespace lamella {
namespace {

Turn plainTurn(const std::string& role, std::size_t begin, std::size_t end) {
    return {.role = role, .begin = begin, .end = end, .contentBegin = begin, .contentEnd = end};
}

void addRawText(Transcript& transcript, const std::string& text) {
    const Tokenizer& tokenizer = transcript.model->tokenizer;
    Tokens& tokens = transcript.tokens;
    const std::size_t begin = tokens.size();
    if (const auto leading = tokenizer.leadingToken(); leading && tokens.empty()) {
        tokens.push_back(*leading);
    }
    Turn turn = plainTurn("user", begin, tokens.size());
    turn.contentBegin = tokens.size();
    const Tokens added = tokenizer.encode(text);
    tokens.insert(tokens.end(), added.begin(), added.end());
    turn.contentEnd = turn.end = tokens.size();
    transcript.turns.push_back(turn);
}

bool holdsWord(const Tokenizer& tokenizer, TokenId id) {
    const std::string_view piece = tokenizer.piece(id);
    const QString text = QString::fromUtf8(piece.data(), static_cast<qsizetype>(piece.size()));
    return !tokenizer.isSpecial(id) &&
           std::ranges::any_of(text, [](QChar c) { return c.isLetterOrNumber(); });
}

} // namespace

Transcript Transcript::withMessage(const std::string& text) const {
    Transcript next = *this;
    next.messages.push_back({.role = "user", .content = text});
    if (model->chatTemplate) {
        ChatPrompt prompt = model->chatPrompt(next.messages);
        next.tokens = std::move(prompt.ids);
        next.turns = std::move(prompt.turns);
    } else {
        addRawText(next, text);
    }
    if (next.turns.empty() || !isReply(next.turns.back())) {
        next.turns.push_back(plainTurn("assistant", next.tokens.size(), next.tokens.size()));
    }
    next.turns.back().contentBegin = next.turns.back().contentEnd = next.tokens.size();
    next.messages.push_back({.role = "assistant"});

    // The template may split an earlier reply into other tokens than those that the model wrote.
    next.written.resize(sharedLength(tokens, next.tokens));
    next.written.resize(next.tokens.size());
    return next;
}

void Transcript::append(const WrittenToken& token) {
    tokens.push_back(token.id);
    written.emplace_back(token.probability);
    messages.back().content += token.text;
    turns.back().end = tokens.size();
    if (std::ranges::find(model->endTokens, token.id) == model->endTokens.end()) {
        turns.back().contentEnd = tokens.size();
    }
}

const Turn& Transcript::turnAt(std::size_t position) const {
    return *std::ranges::upper_bound(turns, position, {}, &Turn::end);
}

std::string Transcript::textOf(const Turn& turn) const {
    return model->tokenizer.decode(
        std::span(tokens).subspan(turn.contentBegin, turn.contentEnd - turn.contentBegin));
}

std::uint32_t Transcript::positionBehind(std::uint32_t clicked) const {
    const Turn& turn = turnAt(clicked);
    const bool inReply = isReply(turn) && clicked >= turn.contentBegin && clicked < turn.contentEnd;
    return clicked > 0 && (inReply || written[clicked]) ? clicked - 1 : clicked;
}

std::optional<std::uint32_t> Transcript::leastCertainPosition() const {
    if (turns.empty()) {
        return std::nullopt;
    }
    std::optional<std::uint32_t> found;
    std::pair<bool, float> lowest;
    for (std::size_t position = turns.back().contentBegin; position < tokens.size(); ++position) {
        const std::pair rank(!holdsWord(model->tokenizer, tokens[position]), written[position].value_or(1));
        if (!found || rank < lowest) {
            found = static_cast<std::uint32_t>(position - 1);
            lowest = rank;
        }
    }
    return found;
}

bool isReply(const Turn& turn) {
    return turn.role == "assistant";
}

std::size_t sharedLength(const Tokens& first, const Tokens& second) {
    return static_cast<std::size_t>(std::ranges::mismatch(first, second).in1 - first.begin());
}

} // namespace lamella
