#pragma once

#include "io/safetensors.h"
#include "llama/model_spec.h"

#include <filesystem>
#include <vector>

namespace lamella {

/// The weights of a Hugging Face folder, found by name and checked against its configuration.
struct Checkpoint {
    Checkpoint(const std::filesystem::path& folder, const ModelSpec& spec);

    std::vector<Weight> weights;
    /// Keeps `Weight::stored` alive.
    std::vector<MappedFile> files;
};

} // namespace lamella
