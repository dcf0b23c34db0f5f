#include "cli/input.h"

#include "base/files.h"
#include "base/units.h"
#include "cli/terminal.h"
#include "text/formats/side_files.h"
#include "text/unicode.h"

#include <algorithm>

namespace lamella::cli {
namespace {

std::string checkedText(std::string text, const std::string& source) {
    // Text with a zero byte is nearly always UTF-16.
    if (findInvalidUtf8(text) || text.find('\0') != std::string::npos) {
        throw Error(fmt::format("{} is not UTF-8 text.", source), "Save it as UTF-8.");
    }
    return text;
}

Tokens parseIds(std::string list) {
    // As --json prints them.
    if (list.starts_with('[') && list.ends_with(']')) {
        list = list.substr(1, list.size() - 2);
    }
    Tokens ids;
    for (const std::string& field : fieldsOf(list)) {
        const auto id = parseCount(field);
        if (!id || *id > UINT32_MAX) {
            refuseValue("--ids", field, "token ids between commas, such as 1,2,3");
        }
        ids.push_back(static_cast<TokenId>(*id));
    }
    return ids;
}

Options inputForms() {
    return {{"--prompt", "TEXT", "Input: raw text"},
            {"--file", "PATH", "Input: raw text, from a UTF-8 file"},
            {"--chat", "TEXT", "Input: one message, through the chat template"},
            {"--messages", "PATH", "Input: a JSON list of role and content, through the chat template"},
            {"--ids", "1,2,3", "Input: token ids, as given"}};
}

} // namespace

Options inputOptions() {
    Options options = inputForms();
    options.push_back(parseSpecialOption().front());
    return options;
}

Options parseSpecialOption() {
    return {{"--parse-special", "", "Read special tokens inside messages as tokens, as transformers does"}};
}

ContentMarkup readContentMarkup(const Arguments& arguments) {
    return arguments.has("--parse-special") ? ContentMarkup::Parsed : ContentMarkup::Text;
}

std::string normalisedText(std::string_view saved, const std::string& source) {
    saved = withoutByteOrderMark(saved);
    std::string text;
    for (std::size_t end = 0; (end = saved.find('\r')) != saved.npos;) {
        text.append(saved.substr(0, end)) += '\n';
        saved.remove_prefix(end + (saved.substr(end).starts_with("\r\n") ? 2 : 1));
    }
    text += saved;
    return checkedText(std::move(text), source);
}

Input::Input(const Arguments& arguments) : markup_(readContentMarkup(arguments)) {
    if (std::ranges::count_if(inputForms(), [&](const Option& form) { return arguments.has(form.name); }) !=
        1) {
        throw UsageError("Give exactly one of --prompt, --file, --chat, --messages and --ids.");
    }
    if (const auto prompt = arguments.text("--prompt")) {
        content_ = checkedText(*prompt, "--prompt");
    } else if (const auto file = arguments.text("--file")) {
        content_ = normalisedText(readFile(*file), *file);
    } else if (const auto message = arguments.text("--chat")) {
        content_ = std::vector<Message>{{"user", checkedText(*message, "--chat")}};
    } else if (const auto messages = arguments.text("--messages")) {
        content_ = readMessages(*messages);
    } else {
        content_ = parseIds(arguments.all("--ids").front());
    }
}

EncodedInput Input::encode(const Tokenizer& tokenizer, const std::optional<ChatTemplate>& chatTemplate,
                           const std::string& systemPrompt, std::uint32_t vocab, Bos bos) const {
    if (const auto* text = std::get_if<std::string>(&content_)) {
        Tokens ids = tokenizer.encode(*text);
        if (const auto leading = tokenizer.leadingToken(); leading && bos == Bos::Added) {
            ids.insert(ids.begin(), *leading);
        }
        return {*text, std::move(ids)};
    }
    if (const auto* ids = std::get_if<Tokens>(&content_)) {
        requireIndex("token id", std::ranges::max(*ids), vocab);
        return {tokenizer.decode(*ids), *ids};
    }
    if (!chatTemplate) {
        throw Error("This model has no chat template.",
                    "Give it plain text to continue, with --prompt or --file.");
    }
    ChatPrompt prompt = renderChat(*chatTemplate, tokenizer, systemPrompt,
                                   std::get<std::vector<Message>>(content_), true, markup_);
    return {std::move(prompt.text), std::move(prompt.ids)};
}

Tokens Input::idsFor(const Model& model) const {
    Tokens ids = encode(model.tokenizer, model.chatTemplate, model.systemPrompt, model.spec.vocab).ids;
    if (ids.empty()) {
        throw Error("The input is empty.", "Give the model at least one token to read.");
    }
    if (const TokenId highest = std::ranges::max(ids); highest >= model.spec.vocab) {
        throw Error(
            model.folder,
            fmt::format("has a tokenizer of {} tokens but embeddings for {}, so it cannot read {} (id {}).",
                        formatCount(model.tokenizer.size()), formatCount(model.spec.vocab),
                        quotedPiece(model.tokenizer.displayPiece(highest)), highest),
            "Check that the tokenizer and the weights belong to the same model.");
    }
    return ids;
}

} // namespace lamella::cli
