#include "conversation/export.h"

#include "base/wording.h"
#include "conversation/markdown.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace lamella {
namespace {

std::string escapedLine(std::string_view text) {
    std::string escaped;
    for (const char character : text) {
        if (std::string_view("\\`*_[]<>&~#|!").find(character) != std::string_view::npos) {
            escaped += '\\';
        }
        escaped += character == '\n' || character == '\r' ? ' ' : character;
    }
    return escaped;
}

std::string withoutHtmlOrImages(std::string_view text) {
    std::vector<bool> isCode(text.size());
    for (const TextBlock& block : parseMarkdown(text, {0, text.size()})) {
        for (const TextRun& run : block.runs) {
            // Viewers disagree on where code ends in a table.
            if (run.style.isCode && run.isVerbatim && block.kind != TextBlock::Kind::TableCell) {
                std::fill_n(isCode.begin() + static_cast<std::ptrdiff_t>(run.offset), run.text.size(), true);
            }
        }
    }
    std::string safe;
    bool isEscaped = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (!isCode[at] && !isEscaped && (text[at] == '<' || text.substr(at).starts_with("!["))) {
            safe += '\\';
        }
        safe += text[at];
        isEscaped = text[at] == '\\' && !isEscaped;
    }
    return safe;
}

std::size_t longestRunOf(char mark, std::string_view text) {
    std::size_t longest = 0;
    std::size_t run = 0;
    for (const char character : text) {
        run = character == mark ? run + 1 : 0;
        longest = std::max(longest, run);
    }
    return longest;
}

/// A reply that was stopped inside a code block would swallow the messages after it.
std::string withFenceClosed(const std::string& text) {
    const auto fenced = [&](char mark) {
        return text + '\n' + std::string(std::max<std::size_t>(3, longestRunOf(mark, text)), mark);
    };
    for (const std::string& closed : {text, fenced('`'), fenced('~')}) {
        const std::string followed = closed + "\n\n# a";
        if (parseMarkdown(followed, {0, followed.size()}).back().kind == TextBlock::Kind::Heading) {
            return closed;
        }
    }
    return text;
}

std::string speakerName(const ChatRecord& record, const std::string& role) {
    if (role == "assistant") {
        return record.model.name;
    }
    if (role == "user") {
        return "You";
    }
    return role == "system" ? "System" : role;
}

} // namespace

std::string exportMarkdown(const ChatRecord& record) {
    const Core::InEnglish english;
    std::string text = fmt::format("# {}\n", escapedLine(record.caption()));
    const std::vector<MessageId> path = record.branch();
    auto id = path.begin();
    for (const Message& message : record.plainMessages()) {
        text += fmt::format("\n## {}\n\n", escapedLine(speakerName(record, message.role)));
        // The system prompt is no message of the branch.
        if (id != path.end() && record.messages[*id].message == message) {
            if (const auto& writing = record.messages[*id++].writing; writing && !writing->edits.empty()) {
                text += fmt::format("*Written with edits: {}*\n\n", escapedLine(captionOf(writing->edits)));
            }
        }
        text += withFenceClosed(withoutHtmlOrImages(message.content)) + '\n';
    }
    return text;
}

std::string exportMessages(const ChatRecord& record) {
    nlohmann::ordered_json list = nlohmann::ordered_json::array();
    for (const Message& message : record.plainMessages()) {
        list.push_back({{"role", message.role}, {"content", message.content}});
    }
    return list.dump(2) + '\n';
}

} // namespace lamella
