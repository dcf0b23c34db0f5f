#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace lamella {

enum class ModelStore : std::uint8_t { HuggingFace, Ollama };

struct LocalModel {
    /// A MODEL argument.
    std::string name;
    ModelStore store = ModelStore::HuggingFace;
    /// What `Model::open` takes.
    std::filesystem::path path;
    /// Of the files that hold the weights.
    std::uint64_t bytes = 0;
    /// Empty where there is a `problem`.
    std::string architecture;
    std::string format;
    std::uint64_t parameters = 0;
    /// Why Lamella cannot run it; empty if it can.
    std::string problem;
};

/// The complete models in the Hugging Face cache, then those in Ollama's stores. Reads only their headers,
/// and asks no server.
std::vector<LocalModel> listLocalModels();

} // namespace lamella
