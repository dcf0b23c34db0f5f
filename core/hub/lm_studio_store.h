#pragma once

#include "base/progress.h"

#include <filesystem>
#include <string>
#include <vector>

namespace lamella::hub {

struct LmStudioModel {
    /// `publisher/name`, after a GGUF file's stem or else the folder.
    std::string title;
    /// A GGUF file, the first of its shards, or a folder of safetensors.
    std::filesystem::path path;
};

/// In the folder that LM Studio's settings name, and in its default ones. A model that lacks a shard is left
/// out.
std::vector<LmStudioModel> lmStudioModels(const Progress& progress);

} // namespace lamella::hub
