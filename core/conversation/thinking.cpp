#include "conversation/thinking.h"

#include "text/unicode.h"

namespace lamella {
namespace {

constexpr std::string_view thinkingOpener = "<think>";
constexpr std::string_view thinkingCloser = "</think>";

} // namespace

Thinking findThinking(std::string_view reply, bool isOpen) {
    const auto pastSpace = [reply](std::size_t at) { return at + leadingBytes(reply.substr(at), isSpace); };
    std::size_t begin = pastSpace(0);
    const std::size_t closer = reply.find(thinkingCloser);
    const bool isClosed = closer != std::string_view::npos;
    if (reply.substr(begin).starts_with(thinkingOpener)) {
        begin = pastSpace(begin + thinkingOpener.size());
    } else if (!isOpen && (!isClosed || !reply.substr(0, closer).ends_with('\n') ||
                           reply.find(thinkingOpener) < closer)) {
        return {};
    }
    const std::size_t end = isClosed ? closer : reply.size();
    return {.thoughts = ByteRange{begin, end - trailingBytes(reply.substr(begin, end - begin), isSpace)},
            .isClosed = isClosed,
            .answerBegin = isClosed ? pastSpace(closer + thinkingCloser.size()) : end};
}

bool opensThinking(std::string_view prompt) {
    prompt.remove_suffix(trailingBytes(prompt, isSpace));
    return prompt.ends_with(thinkingOpener);
}

} // namespace lamella
