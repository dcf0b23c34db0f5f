#include "conversation/turn_text.h"

#include "text/text_stream.h"
#include "text/unicode.h"

#include <algorithm>

namespace lamella {
namespace {

TurnText spelledText(const Transcript& transcript, const Turn& turn) {
    TurnText spelled;
    TextStream stream;
    auto first = static_cast<std::uint32_t>(turn.contentBegin);
    for (std::uint32_t next = first + 1; next <= turn.contentEnd; ++next) {
        const std::size_t begin = spelled.text.size();
        spelled.text += stream.push(transcript.pieceAt(turn, next - 1));
        if (next == turn.contentEnd) {
            spelled.text += stream.finish();
        }
        if (spelled.text.size() > begin) {
            spelled.spans.push_back({{begin, spelled.text.size()}, first, next - first});
            first = next;
        }
    }
    return spelled;
}

/// `text`, in which `shared` of the spelled text stands at `offset`.
TurnText alignedWith(const std::string& text, const TurnText& spelled, ByteRange shared, std::size_t offset) {
    TurnText aligned{.text = text};
    const auto moved = [&](std::size_t at) {
        return std::clamp(at, shared.begin, shared.end) - shared.begin + offset;
    };
    for (TokenSpan span : spelled.spans) {
        span.bytes = {moved(span.bytes.begin), moved(span.bytes.end)};
        if (span.bytes.end > span.bytes.begin) {
            aligned.spans.push_back(span);
        }
    }
    return aligned;
}

} // namespace

TurnText turnText(const Transcript& transcript, const Turn& turn) {
    if (!transcript.model) {
        return {turn.message ? transcript.messages[*turn.message].content : transcript.system};
    }
    TurnText spelled = spelledText(transcript, turn);
    if (!turn.message || transcript.messages[*turn.message].content == spelled.text) {
        return spelled;
    }
    const std::string& content = transcript.messages[*turn.message].content;
    // The tokens go on into a stop string, or into a character that is not whole yet.
    if (spelled.text.starts_with(content)) {
        return alignedWith(content, spelled, {0, content.size()}, 0);
    }
    std::string_view words = spelled.text;
    const std::size_t leading = leadingBytes(words, isSpace);
    words.remove_prefix(leading);
    words.remove_suffix(trailingBytes(words, isSpace));
    const std::size_t offset = content.rfind(words);
    return offset == std::string::npos
               ? spelled
               : alignedWith(content, spelled, {leading, leading + words.size()}, offset);
}

} // namespace lamella
