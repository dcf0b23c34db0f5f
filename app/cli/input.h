#pragma once

#include "cli/command.h"
#include "session/model.h"

#include <string>
#include <variant>
#include <vector>

namespace lamella::cli {

Options inputOptions();
Options parseSpecialOption();
ContentMarkup readContentMarkup(const Arguments& arguments);

struct EncodedInput {
    /// What the tokenizer was given.
    std::string text;
    Tokens ids;
};

enum class Bos : bool { Omitted, Added };

/// A command's INPUT. Making one reads it, so that a mistake is reported before a model is fetched.
class Input {
public:
    explicit Input(const Arguments& arguments);

    bool isRawText() const { return std::holds_alternative<std::string>(content_); }
    bool isChat() const { return std::holds_alternative<std::vector<Message>>(content_); }
    /// Of a chat.
    const std::vector<Message>& messages() const { return std::get<std::vector<Message>>(content_); }
    TokenizerNeed tokenizerNeed() const {
        return isRawText() || isChat() ? TokenizerNeed::Required : TokenizerNeed::Optional;
    }

    EncodedInput encode(const Tokenizer& tokenizer, const std::optional<ChatTemplate>& chatTemplate,
                        const std::string& systemPrompt, std::uint32_t vocab, Bos bos = Bos::Added) const;
    /// At least one token.
    Tokens idsFor(const Model& model) const;

private:
    std::variant<std::string, std::vector<Message>, Tokens> content_;
    ContentMarkup markup_;
};

/// Without a byte order mark, and with LF for CRLF and CR. Throws an Error about `source` unless it is UTF-8.
std::string normalisedText(std::string_view saved, const std::string& source);

} // namespace lamella::cli
