#pragma once

#include "base/token.h"
#include "llama/model_spec.h"
#include "text/sampler.h"

#include <filesystem>

namespace lamella {

/// Reads `config.json` in a model's folder. Refuses by name whatever Lamella would compute wrongly.
ModelSpec readModelSpec(const std::filesystem::path& folder);

struct GenerationConfig {
    Sampling sampling;
    /// The union over the folder's configuration files.
    Tokens endTokens;
    /// The tokenizer's own end token, which a tuned model's configuration may have missed.
    std::string endPiece;
};

GenerationConfig readGenerationConfig(const std::filesystem::path& folder);

/// What the optional `lamella.json` says of a model.
struct ModelLabel {
    std::string title;
    std::string description;
    std::vector<std::string> prompts;
};

ModelLabel readModelLabel(const std::filesystem::path& folder);

} // namespace lamella
