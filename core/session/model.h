#pragma once

#include "io/model_source.h"

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace lamella {

/// A model's files, opened and checked. The weights stay on disk until they are read. Threads may share one.
struct Model {
    /// `path` is what `locateModel` returns.
    static std::shared_ptr<const Model> open(const std::filesystem::path& path,
                                             const ReadOptions& options = {});

    std::string name;
    /// Tells one model from another, and opens it again: a folder, a GGUF file or an Ollama manifest.
    std::filesystem::path folder;
    /// From `lamella.json` in the folder; empty for most models.
    std::string description;
    std::vector<std::string> suggestedPrompts;

    ModelSpec spec;
    std::vector<Weight> weights;
    std::string format;
    Tokenizer tokenizer;
    std::optional<ChatTemplate> chatTemplate;
    /// Opens each chat that has no system message. Only Ollama's models have one.
    std::string systemPrompt;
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
    /// What people call the weights' format, such as BF16 or Q4_K_M.
    const std::string& formatName() const { return format; }
    /// Throws an Error that offers plain completion when the model has no template.
    ChatPrompt chatPrompt(std::span<const Message> messages, bool generationPrompt = true,
                          ContentMarkup markup = ContentMarkup::Text) const;
};

/// Renders `messages`, after `systemPrompt` unless that is empty or they have a system message of their own.
ChatPrompt renderChat(const ChatTemplate& chatTemplate, const Tokenizer& tokenizer,
                      const std::string& systemPrompt, std::span<const Message> messages,
                      bool generationPrompt, ContentMarkup markup);

} // namespace lamella
