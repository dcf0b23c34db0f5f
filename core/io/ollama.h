#pragma once

#include "io/model_source.h"

namespace lamella {

/// Whether the path has the form `STORE/manifests/HOST/USER/NAME/TAG`.
bool isOllamaManifest(const std::filesystem::path& file);

/// As `ollama list` prints it: `llama3.2:1b`, `user/name:tag` or `hf.co/owner/name:tag`.
std::string ollamaName(const std::filesystem::path& manifest);

/// The blob that holds the GGUF file. Throws an Error if the manifest names none.
std::filesystem::path ollamaWeights(const std::filesystem::path& manifest);

std::unique_ptr<ModelSource> openOllamaModel(const std::filesystem::path& manifest,
                                             const ReadOptions& options);

} // namespace lamella
