#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace lamella {

/// By its first bytes, or by a name that promises them, so that a broken download is explained as one.
bool isGguf(const std::filesystem::path& file);

/// The parts of `stem-00002-of-00005.gguf`, or of `stem.gguf`.
struct GgufName {
    explicit GgufName(const std::string& name);

    /// The names of all the shards, in order; for a whole file, its own.
    std::vector<std::string> shards;
    std::string stem;
};

/// One name for each model among these GGUF files, sorted. Leaves out vision projectors and importance
/// matrices.
std::vector<std::string> ggufModelsAmong(std::vector<std::string> names);
std::vector<std::string> ggufModelsIn(const std::filesystem::path& folder);

} // namespace lamella
