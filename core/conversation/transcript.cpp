#include "conversation/transcript.h"

#include "base/error.h"
#include "conversation/thinking.h"
#include "text/stop_filter.h"
#include "text/text_stream.h"
#include "text/unicode.h"

#include <algorithm>
#include <tuple>

namespace lamella {
namespace {

bool holdsWord(const Tokenizer& tokenizer, TokenId id) {
    const std::string_view piece = tokenizer.piece(id);
    const std::size_t before = leadingBytes(piece, [](char32_t code) { return !isWordCharacter(code); });
    return !tokenizer.isSpecial(id) && firstCharacter(piece.substr(before)).length > 0;
}

} // namespace

void Transcript::append(TokenId id, std::optional<float> probability) {
    tokens.push_back(id);
    written.push_back(probability);
    turns.back().end = tokens.size();
}

void Transcript::spellLastMessage(bool isComplete) {
    Turn& turn = turns.back();
    const bool isClosed = turn.end > turn.contentBegin &&
                          std::ranges::find(model->endTokens, tokens.back()) != model->endTokens.end();
    turn.contentEnd = turn.end - (isClosed ? 1 : 0);
    // A stop string in text that was given to the model stops nothing.
    std::size_t firstWritten = turn.end;
    while (firstWritten > turn.contentBegin && written[firstWritten - 1]) {
        --firstWritten;
    }
    TextStream stream;
    StopFilter stops(model->stopStrings);
    std::string text;
    std::vector<std::size_t> starts;
    std::size_t spelled = 0;
    for (std::size_t position = turn.contentBegin; position < turn.contentEnd; ++position) {
        const std::string characters = stream.push(pieceAt(turn, position));
        starts.push_back(spelled);
        spelled += characters.size();
        text += position < firstWritten ? characters : stops.push(characters);
    }
    if (isComplete) {
        text += stops.push(stream.finish());
        text += stops.finish();
    }
    if (stops.stopped()) {
        const auto kept = std::ranges::lower_bound(starts, text.size()) - starts.begin();
        turn.contentEnd = turn.contentBegin + static_cast<std::size_t>(kept);
    }
    messages.back().content = std::move(text);
}

bool Transcript::canGoOn() const {
    if (tokens.empty()) {
        return false;
    }
    const std::optional<Writing>& writing = notes.back().writing;
    return turns.back().contentEnd == tokens.size() && (!writing || writing->ending != Ending::Finished);
}

const Turn& Transcript::turnAt(std::size_t position) const {
    return *std::ranges::upper_bound(turns, position, {}, &Turn::end);
}

std::string_view Transcript::pieceAt(const Turn& turn, std::size_t position) const {
    const bool beginsText = position == turn.contentBegin && (!isCompletion || turn.begin == 0);
    return beginsText ? model->tokenizer.firstPiece(tokens[position])
                      : model->tokenizer.piece(tokens[position]);
}

std::string Transcript::textOf(const Turn& turn) const {
    TextStream stream;
    std::string text;
    for (std::size_t position = turn.contentBegin; position < turn.contentEnd; ++position) {
        text += stream.push(pieceAt(turn, position));
    }
    return text.append(stream.finish());
}

bool Transcript::startsInThought(const Turn& turn) const {
    return isReply(turn) && turn.contentBegin > turn.begin &&
           opensThinking(model->tokenizer.decode(
               std::span(tokens).subspan(turn.begin, turn.contentBegin - turn.begin)));
}

const Writing* Transcript::writingAt(std::size_t position) const {
    const auto message =
        position < tokens.size() && written[position] ? turnAt(position).message : std::nullopt;
    return message && notes[*message].writing ? &*notes[*message].writing : nullptr;
}

std::optional<Sampling> Transcript::samplingAt(std::size_t position) const {
    const Writing* writing = writingAt(position);
    if (writing == nullptr) {
        return std::nullopt;
    }
    // A saved chat may hold settings that no draw could have used.
    try {
        const Sampler checksRanges(writing->sampling);
    } catch (const Error&) {
        return std::nullopt;
    }
    return writing->sampling;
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
    const Turn& turn = turns.back();
    const std::size_t answer = findThinking(textOf(turn), startsInThought(turn)).answerBegin;
    std::optional<std::uint32_t> found;
    std::tuple<bool, bool, float> lowest;
    std::size_t spelled = 0;
    for (std::size_t position = turn.contentBegin; position < tokens.size(); ++position) {
        spelled += pieceAt(turn, position).size();
        const std::tuple rank(!holdsWord(model->tokenizer, tokens[position]), spelled <= answer,
                              written[position].value_or(1));
        if (position > 0 && (!found || rank < lowest)) {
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
