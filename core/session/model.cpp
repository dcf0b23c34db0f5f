#include "session/model.h"

#include "base/error.h"
#include "io/checkpoint.h"
#include "io/config.h"

#include <algorithm>

namespace lamella {

std::string modelName(const std::filesystem::path& folder) {
    if (std::string title = readModelLabel(folder).title; !title.empty()) {
        return title;
    }
    const std::filesystem::path path =
        (std::filesystem::absolute(folder) / "").lexically_normal().parent_path();
    const std::string repository = path.parent_path().parent_path().filename();
    if (path.parent_path().filename() == "snapshots" && repository.starts_with("models--")) {
        return repository.substr(repository.rfind("--") + 2);
    }
    return path.filename();
}

std::shared_ptr<const Model> Model::open(const std::filesystem::path& folder) {
    ModelSpec spec = readModelSpec(folder);
    const auto checkpoint = std::make_shared<const Checkpoint>(folder, spec);
    ModelLabel label = readModelLabel(folder);
    GenerationConfig generation = readGenerationConfig(folder);
    Tokenizer tokenizer = Tokenizer::load(folder);
    if (const std::optional<TokenId> end =
            generation.endPiece.empty() ? std::nullopt : tokenizer.find(generation.endPiece)) {
        generation.endTokens.push_back(*end);
    }
    return std::make_shared<const Model>(Model{.name = modelName(folder),
                                               .folder = folder,
                                               .description = std::move(label.description),
                                               .suggestedPrompts = std::move(label.prompts),
                                               .spec = std::move(spec),
                                               .weights = checkpoint->weights,
                                               .tokenizer = std::move(tokenizer),
                                               .chatTemplate = ChatTemplate::load(folder),
                                               .sampling = generation.sampling,
                                               .endTokens = std::move(generation.endTokens),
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

ChatPrompt Model::chatPrompt(std::span<const Message> messages, bool generationPrompt) const {
    if (!chatTemplate) {
        throw Error(fmt::format("{} has no chat template, so it continues text and does not chat.", name),
                    "Give it plain text (--prompt on the command line), or choose its Instruct version.");
    }
    return chatTemplate->render(messages, tokenizer, generationPrompt);
}

} // namespace lamella
