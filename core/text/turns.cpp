#include "text/turns.h"

#include "text/unicode.h"

#include <algorithm>

namespace lamella {
namespace {

std::size_t commonPrefixLength(std::string_view a, std::string_view b) {
    auto length = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
    while (length < a.size() && isContinuationByte(a[length])) {
        --length;
    }
    return length;
}

/// Each run of one message's content. A message that got markup alone has an empty run at the end of it.
std::vector<jinja::Span> findContents(const jinja::Rendering& rendering, std::size_t messageCount) {
    std::vector<jinja::Span> contents;
    std::vector<bool> seen(messageCount);
    for (const jinja::Span& span : rendering.text.spans()) {
        if (!contents.empty() && contents.back().origin == span.origin) {
            contents.back().end = span.end;
        } else {
            contents.push_back(span);
        }
        seen[span.origin] = true;
    }
    for (const jinja::Span& pass : rendering.passes) {
        const auto next = std::ranges::upper_bound(contents, pass.begin, {}, &jinja::Span::end);
        if (!seen[pass.origin] && (next == contents.end() || next->begin >= pass.end)) {
            contents.insert(next, {pass.end, pass.end, pass.origin});
            seen[pass.origin] = true;
        }
    }
    return contents;
}

/// Without a loop to go by: a special token or Llama 2's `<</SYS>>` after the content closes its turn, as
/// does white space.
std::size_t closerLength(std::string_view gap, const Tokenizer& tokenizer) {
    constexpr std::string_view systemCloser = "<</SYS>>";
    std::size_t closer = leadingBytes(gap, isSpace);
    const Encoding rest = tokenizer.encodeWithOffsets(gap.substr(closer));
    if (!rest.ids.empty() && tokenizer.isSpecial(rest.ids[0])) {
        closer += rest.ends[0];
    } else if (gap.substr(closer).starts_with(systemCloser)) {
        closer += systemCloser.size();
    }
    return closer + leadingBytes(gap.substr(closer), isSpace);
}

} // namespace

std::vector<Turn> findMessageTurns(const jinja::Rendering& rendering, std::span<const Message> messages,
                                   std::size_t end, const Tokenizer& tokenizer) {
    std::vector<std::vector<std::size_t>> passBegins(messages.size());
    std::vector<std::vector<std::size_t>> passEnds(messages.size());
    for (const jinja::Span& pass : rendering.passes) {
        passBegins[pass.origin].push_back(pass.begin);
        passEnds[pass.origin].push_back(pass.end);
    }
    const auto boundary = [&](const jinja::Span& before, const jinja::Span& after) {
        for (const auto* edges : {&passBegins[after.origin], &passEnds[before.origin]}) {
            const auto edge = std::ranges::lower_bound(*edges, before.end);
            if (edge != edges->end() && *edge <= after.begin) {
                return *edge;
            }
        }
        return before.end +
               closerLength(rendering.text.view().substr(before.end, after.begin - before.end), tokenizer);
    };
    const std::vector<jinja::Span> contents = findContents(rendering, messages.size());
    std::vector<Turn> turns;
    turns.reserve(contents.size());
    for (std::size_t i = 0; i < contents.size(); ++i) {
        turns.push_back({messages[contents[i].origin].role, i > 0 ? turns.back().end : 0,
                         i + 1 < contents.size() ? boundary(contents[i], contents[i + 1]) : end,
                         std::min(contents[i].begin, end), std::min(contents[i].end, end),
                         contents[i].origin});
    }
    if (turns.empty() && end > 0) {
        turns.push_back({"system", 0, end, end, end});
    }
    return turns;
}

std::size_t findGenerationPrompt(const jinja::Rendering& rendering, std::string_view without) {
    const jinja::Text& text = rendering.text;
    const std::size_t lastPassEnd = rendering.passes.empty() ? text.size() : rendering.passes.back().end;
    // Some templates write the prompt whether or not they are asked to.
    const std::size_t begin = text.view() == without ? lastPassEnd : commonPrefixLength(text.view(), without);
    return std::max(begin, text.spans().empty() ? 0 : text.spans().back().end);
}

void splitDefaultSystemTurn(std::vector<Turn>& turns, std::string_view text,
                            std::span<const Turn> exampleTurns, std::string_view example) {
    if (turns.empty() || exampleTurns.size() < 2 || exampleTurns[0].role != "system") {
        return;
    }
    const Turn& system = exampleTurns[0];
    const std::string_view between =
        example.substr(system.contentEnd, exampleTurns[1].contentBegin - system.contentEnd);
    std::string_view head = text.substr(0, turns[0].contentBegin);
    if (system.end == system.contentEnd || head.size() <= between.size() || !head.ends_with(between)) {
        return;
    }
    head.remove_suffix(between.size());
    std::size_t contentBegin = commonPrefixLength(head, example.substr(0, system.contentBegin));
    // Llama 3 has no default message, but writes the date under the header.
    if (const std::size_t headerEnd = head.find('\n');
        contentBegin == head.size() && headerEnd != head.npos) {
        contentBegin = headerEnd + leadingBytes(head.substr(headerEnd), isSpace);
    }
    turns[0].begin = head.size() + (system.end - system.contentEnd);
    turns.insert(turns.begin(), {"system", 0, turns[0].begin, contentBegin, head.size()});
}

std::vector<Turn> toTokenTurns(std::vector<Turn> turns, const Encoding& encoding) {
    const auto& ends = encoding.ends;
    const auto tokenAt = [&](std::size_t offset) {
        return static_cast<std::size_t>(std::ranges::upper_bound(ends, offset) - ends.begin());
    };
    for (Turn& turn : turns) {
        const bool empty = turn.contentBegin == turn.contentEnd;
        turn.begin = &turn == turns.data() ? 0 : tokenAt(turn.begin);
        turn.end = tokenAt(turn.end);
        turn.contentBegin =
            std::clamp(tokenAt(turn.contentBegin), turn.begin, std::max(turn.begin, turn.end));
        // A token that is partly content counts as content.
        turn.contentEnd = empty ? turn.contentBegin : std::min(tokenAt(turn.contentEnd - 1) + 1, turn.end);
    }
    return turns;
}

} // namespace lamella
