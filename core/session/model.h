#pragma once

#include "io/model_source.h"

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace lamella {

/// Work on token ids alone can do with a tokenizer that is absent or that Lamella cannot read.
enum class TokenizerNeed : std::uint8_t { Required, Optional };

/// A model's files, opened and checked. The weights stay on disk until they are read. Threads may share one.
struct Model {
    /// `path` is what `locateModel` returns.
    static std::shared_ptr<const Model> open(const std::filesystem::path& path,
                                             const ReadOptions& options = {},
                                             TokenizerNeed need = TokenizerNeed::Required);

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
    /// Why the tokenizer has no tokens, if it has none.
    std::string tokenizerProblem;
    std::optional<ChatTemplate> chatTemplate;
    /// Opens each chat that has no system message. Only Ollama's models have one.
    std::string systemPrompt;
    /// The model's own settings, with each one that it does not state switched off.
    Sampling sampling;
    /// A setting that asks for sampling that Lamella lacks. With one, the model reads but does not write.
    std::string unsupportedSampler;
    Tokens endTokens;
    std::vector<std::string> stopStrings;
    /// Keeps `Weight::stored` alive.
    std::shared_ptr<const void> files;

    bool hasTokenizer() const { return tokenizer.size() != 0; }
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
