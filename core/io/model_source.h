#pragma once

#include "io/checkpoint.h"
#include "llama/model_spec.h"
#include "text/chat_template.h"
#include "text/sampler.h"

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace lamella {

struct ModelLabel {
    std::string name;
    std::string description;
    std::vector<std::string> prompts;
};

struct ModelShape {
    ModelSpec spec;
    /// The value that was taken for each setting that the files left out.
    std::map<std::string, std::string> defaulted;
    /// What config.json says that the weights are. The tensors, where they are at hand, know better.
    std::optional<DType> statedType;
};

struct GenerationConfig {
    Sampling sampling{.temperature = 0};
    Tokens endTokens;
    /// More end tokens, by their text. The vocabulary need not have them.
    std::vector<std::string> endPieces;
    /// A reply ends before any of these, however its tokens spell them.
    std::vector<std::string> stopStrings;
    /// A setting that asks for a way of sampling that Lamella lacks; usually empty.
    std::string unsupportedSampler;
};

struct ReadOptions {
    /// Replaces a GGUF file's `tokenizer.ggml.pre`.
    std::string preTokenizer;
    /// Lets a file of weights end after its header. The weights then have types and shapes, and no values.
    bool headersOnly = false;
};

/// A model's files, whatever their container. Each part is read and checked only when it is asked for.
class ModelSource {
public:
    /// A Hugging Face folder, a GGUF file, a folder with one GGUF model, or an Ollama manifest.
    static std::unique_ptr<ModelSource> open(const std::filesystem::path& path,
                                             const ReadOptions& options = {});
    virtual ~ModelSource() = default;

    /// One path for each model, which `open` accepts.
    virtual std::filesystem::path path() const = 0;
    virtual ModelLabel label() const = 0;
    /// Refuses by name whatever Lamella would compute wrongly.
    virtual ModelShape shape() const = 0;
    virtual bool hasWeights() const = 0;
    virtual Checkpoint checkpoint(const ModelSpec& spec) const = 0;
    virtual Tokenizer tokenizer() const = 0;
    virtual std::optional<ChatTemplate> chatTemplate() const = 0;
    /// For a chat that has no system message; usually empty.
    virtual std::string systemPrompt() const { return {}; }
    virtual GenerationConfig generation() const = 0;
};

/// What `ModelSource::open` takes for a file that exists: the file, or the folder that it is a part of.
std::filesystem::path modelPathOf(const std::filesystem::path& file);

/// Throws an Error for a spec, read from a file, that cannot be run.
void requireRunnable(const ModelSpec& spec);

} // namespace lamella
