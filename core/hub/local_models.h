#pragma once

#include "base/progress.h"

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace lamella {

enum class ModelStore : std::uint8_t { HuggingFace, Ollama, LmStudio, None };

/// For people, such as "LM Studio". Empty for `None`.
std::string_view nameOf(ModelStore store);

struct LocalModel {
    /// A MODEL argument.
    std::string name;
    /// What its store calls it.
    std::string title;
    ModelStore store = ModelStore::None;
    /// What `Model::open` takes.
    std::filesystem::path path;
    /// Of the files that hold the weights: their size, and when the latest was written.
    std::uint64_t bytes = 0;
    std::filesystem::file_time_type written = std::filesystem::file_time_type::min();

    /// Empty until it has been `examined`, and where there is a `problem`.
    std::string architecture;
    std::string format;
    std::uint64_t parameters = 0;
    /// Why Lamella cannot run it; empty if it can.
    std::string problem;
};

/// The complete models in the Hugging Face cache, then Ollama's, then LM Studio's. Opens no weights, and asks
/// no server.
std::vector<LocalModel> findLocalModels(const Progress& progress = {});

/// A folder or a GGUF file, wherever it is.
LocalModel localModelAt(const std::filesystem::path& path);

/// With what its headers say.
LocalModel examined(LocalModel model);

/// Each of `findLocalModels`, examined.
std::vector<LocalModel> listLocalModels();

} // namespace lamella
