#include "fuzz/targets/promises.h"

#include "conversation/chat_file.h"
#include "conversation/compose.h"
#include "conversation/turn_text.h"
#include "text/unicode.h"

#include <algorithm>

namespace lamella::fuzz {
namespace {

void checkTurns(const Transcript& transcript) {
    std::size_t end = 0;
    for (const Turn& turn : transcript.turns) {
        require(turn.begin == end && end <= turn.contentBegin && turn.contentBegin <= turn.contentEnd &&
                    turn.contentEnd <= turn.end,
                "turns follow each other and hold their content");
        require(turn.message < transcript.messages.size(), "a turn's message exists");
        end = turn.end;
    }
    require(end == transcript.tokens.size() && end == transcript.written.size(), "turns tile the tokens");
    for (std::size_t message = 0; message < transcript.messages.size(); ++message) {
        require(std::ranges::count(transcript.turns, message, &Turn::message) > 0, "each message has a turn");
    }
}

void checkBranch(const std::function<Transcript()>& compose) {
    Transcript next;
    if (attempt([&] { next = compose(); })) {
        checkTurns(next);
        ChatRecord record{.isCompletion = next.isCompletion};
        record.addBranch(next, 0);
        checkSaving(record);
    }
}

} // namespace

void checkTokenizer(const Tokenizer& tokenizer, std::string_view text) {
    const std::array ranges{ByteRange{0, text.size() / 2}};
    const Encoding encoding = tokenizer.encodeWithOffsets(text, std::span(ranges).first(text.size() % 2));
    require(encoding.ends.size() == encoding.ids.size(), "each token has an end");
    require(std::ranges::is_sorted(encoding.ends), "the tokens' ends are in order");
    require(encoding.ends.empty() || encoding.ends.back() <= text.size(), "the tokens end within the text");
    require(!findInvalidUtf8(tokenizer.decode(encoding.ids)), "decoded text is UTF-8");
    for (const TokenId id : encoding.ids) {
        require(id < tokenizer.size(), "each id is in the vocabulary");
        require(!findInvalidUtf8(tokenizer.displayPiece(id)), "a token is shown as UTF-8");
    }
    require(tokenizer.leadingToken() < tokenizer.size(), "the BOS is in the vocabulary");
}

void checkTranscript(const Transcript& transcript) {
    checkTurns(transcript);
    for (const Turn& turn : transcript.turns) {
        const TurnText shown = turnText(transcript, turn);
        for (const TokenSpan& span : shown.spans) {
            require(span.bytes.begin < span.bytes.end && span.bytes.end <= shown.text.size(),
                    "a token's span lies in its text");
            if (const auto sampling = transcript.samplingAt(transcript.positionBehind(span.token) + 1)) {
                insist("a token's draw can be shown", [&] { const Sampler sampler(*sampling); });
            }
        }
    }
    if (!transcript.model) {
        return;
    }
    transcript.leastCertainPosition();
    std::vector<Message> messages = transcript.messages;
    checkBranch([&] { return asWritten(transcript, messages, ""); });
    messages.push_back({"user", "And then?"});
    checkBranch([&] { return awaitingReply(transcript, messages, "Be brief."); });
    if (!transcript.tokens.empty()) {
        checkBranch([&] { return branchedAt(transcript, transcript.tokens.size() / 3, 40); });
    }
}

void checkSaving(const ChatRecord& record) {
    insist("a saved chat opens", [&] {
        const std::string saved = serialiseChat(record);
        require(serialiseChat(parseChat(saved, "chat.json")) == saved, "a chat is saved as it was opened");
    });
}

} // namespace lamella::fuzz
