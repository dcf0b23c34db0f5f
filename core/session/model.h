#pragma once

#include "llama/model_spec.h"
#include "text/chat_template.h"
#include "text/sampler.h"
#include "text/tokenizer.h"

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace lamella {

/// A model's files, opened and checked. The weights stay on disk until they are read. Threads may share one.
struct Model {
    static std::shared_ptr<const Model> open(const std::filesystem::path& folder);

    std::string name;
    std::filesystem::path folder;
    /// From `lamella.json` in the folder; empty for most models.
    std::string description;
    std::vector<std::string> suggestedPrompts;

    ModelSpec spec;
    std::vector<Weight> weights;
    Tokenizer tokenizer;
    std::optional<ChatTemplate> chatTemplate;
    /// The model's own settings, with each one that it does not state switched off.
    Sampling sampling;
    Tokens endTokens;
    /// Keeps `Weight::stored` alive.
    std::shared_ptr<const void> files;

    /// With tied embeddings, the unembedding is the embedding.
    const Weight& weight(WeightId id) const;
    std::vector<float> readRow(WeightId id, std::uint32_t row = 0) const;
    /// The format of the blocks' matrices.
    DType weightType() const;
    /// Throws an Error that offers plain completion when the model has no template.
    ChatPrompt chatPrompt(std::span<const Message> messages, bool generationPrompt = true) const;
};

/// The name that people know a model's folder by: for the Hugging Face cache, the repository's.
std::string modelName(const std::filesystem::path& folder);

} // namespace lamella
