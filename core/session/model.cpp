#include "session/model.h"

#include "base/error.h"
#include "base/wording.h"

#include <algorithm>

namespace lamella {

std::shared_ptr<const Model> Model::open(const std::filesystem::path& path, const ReadOptions& options,
                                         TokenizerNeed need) {
    const auto source = ModelSource::open(path, options);
    ModelSpec spec = source->shape().spec;
    const auto checkpoint = std::make_shared<const Checkpoint>(source->checkpoint(spec));
    ModelLabel label = source->label();
    GenerationConfig generation = source->generation();
    Tokenizer tokenizer;
    std::string tokenizerProblem;
    try {
        tokenizer = source->tokenizer();
    } catch (const Error& error) {
        if (need == TokenizerNeed::Required) {
            throw;
        }
        tokenizerProblem = error.what();
    }
    Tokens& ends = generation.endTokens;
    for (const std::string& piece : generation.endPieces) {
        if (const std::optional<TokenId> end = piece.empty() ? std::nullopt : tokenizer.find(piece)) {
            ends.push_back(*end);
        }
    }
    return std::make_shared<const Model>(Model{.name = std::move(label.name),
                                               .folder = source->path(),
                                               .description = std::move(label.description),
                                               .suggestedPrompts = std::move(label.prompts),
                                               .spec = std::move(spec),
                                               .weights = checkpoint->weights,
                                               .format = checkpoint->format,
                                               .tokenizer = std::move(tokenizer),
                                               .tokenizerProblem = std::move(tokenizerProblem),
                                               .chatTemplate = source->chatTemplate(),
                                               .systemPrompt = source->systemPrompt(),
                                               .sampling = generation.sampling,
                                               .unsupportedSampler = std::move(generation.unsupportedSampler),
                                               .endTokens = std::move(ends),
                                               .stopStrings = std::move(generation.stopStrings),
                                               .files = checkpoint});
}

const Weight& Model::weight(WeightId id) const {
    if (id.role == WeightRole::Unembedding) {
        id.role = spec.unembedding();
    }
    const auto found = std::ranges::find(weights, id, &Weight::id);
    if (found == weights.end()) {
        throw std::out_of_range("the model has no such weight");
    }
    return *found;
}

std::vector<float> Model::readRow(WeightId id, std::uint32_t row) const {
    return weight(id).decodeRow(row);
}

DType Model::weightType() const {
    return weight({WeightRole::Up}).type;
}

ChatPrompt Model::chatPrompt(std::span<const Message> messages, bool generationPrompt,
                             ContentMarkup markup) const {
    if (!chatTemplate) {
        throw Error(
            Core::tr("{} has no chat template, so it continues text and does not chat.", name),
            Core::tr("Give it plain text (--prompt on the command line), or choose its Instruct version."));
    }
    return renderChat(*chatTemplate, tokenizer, systemPrompt, messages, generationPrompt, markup);
}

ChatPrompt renderChat(const ChatTemplate& chatTemplate, const Tokenizer& tokenizer,
                      const std::string& systemPrompt, std::span<const Message> messages,
                      bool generationPrompt, ContentMarkup markup) {
    const auto render = [&](std::span<const Message> chat) {
        return chatTemplate.render(chat, tokenizer, generationPrompt, markup);
    };
    if (systemPrompt.empty() || messages.empty() || messages.front().role == "system") {
        return render(messages);
    }
    std::vector<Message> chat{{"system", systemPrompt}};
    chat.insert(chat.end(), messages.begin(), messages.end());
    try {
        return render(chat);
    } catch (const Error&) {
        // A template with no system role, such as Mistral's first, takes it at the head of the first message.
        chat[1].content.insert(0, systemPrompt + "\n\n");
        return render(std::span(chat).subspan(1));
    }
}

} // namespace lamella
