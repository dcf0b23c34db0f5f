#include "text/chat_template.h"

#include "base/error.h"
#include "base/wording.h"
#include "text/template_source.h"
#include "text/turns.h"
#include "text/unicode.h"

#include <array>

namespace lamella {
namespace {

Error templateError(const std::filesystem::path& file, const jinja::Fault& fault) {
    const std::string place = fault.line > 0 ? Core::tr(" at its line {}", fault.line) : "";
    return {
        file, Core::tr("the chat template fails{}: {}.", place, fault.what()),
        file.extension() == ".jinja" || file.extension() == ".json"
            ? Core::tr(
                  "Put a corrected chat_template.jinja in the model's folder, or give the model raw text.")
            : Core::tr("Get a newer conversion of the model, or give it raw text.")};
}

void requireWellFormed(std::span<const Message> messages) {
    for (std::size_t i = 0; i < messages.size(); ++i) {
        requireUtf8(messages[i].content, fmt::format("Message {}", i + 1));
        // Templates build special tokens from roles, so a role cannot be kept literal as content is.
        const std::string& role = messages[i].role;
        if (role.empty() || leadingBytes(role, isWordCharacter) < role.size()) {
            throw Error(Core::tr("The role of message {} is not one word.", i + 1),
                        Core::tr("Use system, user or assistant."));
        }
    }
}

/// Only when a reply is due: until then, a template may hold the system message back for the last question.
void requireNothingDropped(const jinja::Text& text, std::span<const Message> messages) {
    std::vector<bool> shown(messages.size());
    for (const jinja::Span& span : text.spans()) {
        shown[span.origin] = true;
    }
    for (std::size_t i = 0; i < messages.size() && messages.back().role != "assistant"; ++i) {
        const auto& [role, content] = messages[i];
        // Templates rightly strip a reply that was all reasoning.
        if (!shown[i] && role != "assistant" &&
            leadingBytes(content, jinja::isPythonSpace) < content.size()) {
            throw Error(Core::tr("This model's chat template leaves out message {}, whose role is \"{}\".",
                                 i + 1, role),
                        Core::tr("Move its text into a user message."));
        }
    }
}

} // namespace

struct ChatTemplate::Parsed {
    TemplateSource source;
    jinja::Node root;
    /// Kept for `render`, so that the model still opens for raw text.
    std::optional<Error> failure;

    void parse(TemplateSource read) {
        source = std::move(read);
        try {
            root = jinja::parse(source.text);
            for (const auto& token : source.tokens) {
                if (findInvalidUtf8(token.second)) {
                    jinja::fail("the model's {} is not UTF-8", token.first);
                }
            }
        } catch (const jinja::Fault& fault) {
            failure = templateError(source.file, fault);
        }
    }

    jinja::Rendering render(std::span<const Message> messages, bool generationPrompt) const {
        using jinja::Value;
        jinja::List list;
        for (const Message& message : messages) {
            list.emplace_back(
                jinja::Dict{{Value::string("role"), Value::string(message.role)},
                            {Value::string("content"), jinja::Text(message.content, list.size())}},
                list.size());
        }
        jinja::Variables variables{{"messages", std::move(list)},
                                   {"add_generation_prompt", generationPrompt},
                                   {"tools", nullptr},
                                   {"documents", nullptr}};
        for (const auto& [name, token] : source.tokens) {
            variables.emplace(name, Value::string(token));
        }
        return jinja::render(root, std::move(variables));
    }

    /// For the variants of a conversation that show where its turns are. A template need not accept them.
    std::optional<jinja::Rendering> tryRender(std::span<const Message> messages,
                                              bool generationPrompt = false) const {
        try {
            return render(messages, generationPrompt);
        } catch (const jinja::Fault&) {
            return std::nullopt;
        } catch (const jinja::Refusal&) {
            return std::nullopt;
        }
    }

    std::vector<Turn> findTurns(const jinja::Rendering& rendering, std::span<const Message> messages,
                                const Tokenizer& tokenizer, bool generationPrompt) const {
        const std::string_view text = rendering.text.view();
        std::size_t end = text.size();
        if (generationPrompt) {
            const auto without = tryRender(messages);
            end = findGenerationPrompt(rendering, without ? without->text.view() : text);
        }
        std::vector<Turn> turns = findMessageTurns(rendering, messages, end, tokenizer);
        if (!messages.empty() && messages[0].role != "system") {
            const std::array withSystem{Message{"system", "a"}, Message{messages[0].role, "a"}};
            if (const auto example = tryRender(withSystem)) {
                splitDefaultSystemTurn(
                    turns, text, findMessageTurns(*example, withSystem, example->text.size(), tokenizer),
                    example->text.view());
            }
        }
        if (generationPrompt) {
            turns.push_back({"assistant", end, text.size(), text.size(), text.size()});
        }
        return turns;
    }
};

std::optional<ChatTemplate> ChatTemplate::load(const std::filesystem::path& folder) {
    const auto parsed = std::make_shared<Parsed>();
    try {
        auto source = readTemplateSource(folder);
        if (!source) {
            return std::nullopt;
        }
        parsed->parse(std::move(*source));
    } catch (const Error& error) {
        parsed->failure = error;
    }
    ChatTemplate result;
    result.parsed_ = parsed;
    return result;
}

ChatTemplate ChatTemplate::fromSource(std::string_view source, std::string_view bosText,
                                      std::string_view eosText,
                                      const std::filesystem::path& fileForMessages) {
    const auto parsed = std::make_shared<Parsed>();
    parsed->parse({fileForMessages,
                   std::string(source),
                   {{"bos_token", std::string(bosText)}, {"eos_token", std::string(eosText)}}});
    ChatTemplate result;
    result.parsed_ = parsed;
    return result;
}

bool ChatTemplate::awaitsReply(std::string_view text) const {
    const std::array question{Message{"user", "a"}};
    const auto example = parsed_->failure ? std::nullopt : parsed_->tryRender(question, true);
    if (!example || example->text.spans().empty()) {
        return false;
    }
    // Decoded text may have a dummy space after each special token.
    const auto withoutSpaces = [](std::string_view spaced) {
        std::string rest(spaced);
        std::erase(rest, ' ');
        return rest;
    };
    const std::string ending = withoutSpaces(example->text.view().substr(example->text.spans().back().end));
    return !ending.empty() && withoutSpaces(text).ends_with(ending);
}

ChatPrompt ChatTemplate::render(std::span<const Message> messages, const Tokenizer& tokenizer,
                                bool generationPrompt, ContentMarkup markup) const try {
    if (parsed_->failure) {
        throw Error(*parsed_->failure);
    }
    requireWellFormed(messages);
    const jinja::Rendering rendering = parsed_->render(messages, generationPrompt);
    if (generationPrompt) {
        requireNothingDropped(rendering.text, messages);
    }
    std::vector<ByteRange> literal;
    std::vector<ByteRange> replies;
    for (const jinja::Span& span : rendering.text.spans()) {
        if (markup == ContentMarkup::Text) {
            (messages[span.origin].role == "assistant" ? replies : literal).push_back({span.begin, span.end});
        }
    }
    Encoding encoding = tokenizer.encodeWithOffsets(rendering.text.view(), literal, replies);
    std::vector<Turn> turns =
        toTokenTurns(parsed_->findTurns(rendering, messages, tokenizer, generationPrompt), encoding);
    return {std::string(rendering.text.view()), std::move(encoding.ids), std::move(turns)};
} catch (const jinja::Fault& fault) {
    throw templateError(parsed_->source.file, fault);
} catch (const jinja::Refusal& refusal) {
    throw Error(Core::tr("This model's chat template refuses the conversation: \"{}\".", refusal.what()),
                Core::tr("Change the messages to fit."));
}

} // namespace lamella
