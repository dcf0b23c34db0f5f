#pragma once

#include "text/tokenizer.h"

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lamella {

struct Message {
    std::string role;
    std::string content;

    bool operator==(const Message&) const = default;
};

/// A JSON list of `role` and `content`, or an object that has one as `messages`.
std::vector<Message> readMessages(const std::filesystem::path& path);

/// One turn's tokens, `[begin, end)`, with the template's markup around its content. Turns tile the prompt.
struct Turn {
    std::string role;
    std::size_t begin = 0;
    std::size_t end = 0;
    /// The message's own words, within the turn. Empty for the generation prompt.
    std::size_t contentBegin = 0;
    std::size_t contentEnd = 0;
    /// Which message it holds. None for the template's own system turn, and for the generation prompt.
    std::optional<std::size_t> message;

    bool operator==(const Turn&) const = default;
};

struct ChatPrompt {
    std::string text;
    Tokens ids;
    /// Includes a system turn that the template supplies by itself, and the generation prompt.
    std::vector<Turn> turns;
};

/// What becomes of a special token, or other markup, inside a message's content.
enum class ContentMarkup : std::uint8_t {
    /// It stays text, except for what an assistant writes that is not flagged special, such as `</think>`.
    Text,
    /// It is parsed, as transformers does.
    Parsed
};

/// The model's own Jinja chat template. Immutable, so threads may share one.
class ChatTemplate {
public:
    /// Empty when the folder has no template.
    static std::optional<ChatTemplate> load(const std::filesystem::path& folder);
    /// A template that a GGUF file holds, with the text of its BOS and EOS tokens (empty if it has none).
    static ChatTemplate fromSource(std::string_view source, std::string_view bosText,
                                   std::string_view eosText, const std::filesystem::path& fileForMessages);

    ChatPrompt render(std::span<const Message> messages, const Tokenizer& tokenizer,
                      bool generationPrompt = true, ContentMarkup markup = ContentMarkup::Text) const;
    /// Whether `text` ends as a conversation does when a reply is due.
    bool awaitsReply(std::string_view text) const;

private:
    struct Parsed;
    std::shared_ptr<const Parsed> parsed_;
};

} // namespace lamella
