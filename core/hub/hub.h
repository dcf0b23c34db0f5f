#pragma once

#include "base/progress.h"

#include <cstdint>
#include <filesystem>
#include <string>

namespace lamella {

enum class ModelFiles : std::uint8_t { All, WithoutWeights };

/// The folder for a MODEL argument: `sample`, a folder, a file in one, or a Hub id. A Hub id that is complete
/// in the Hugging Face cache opens with no network; otherwise it is downloaded, with progress in bytes.
std::filesystem::path locateModel(const std::string& model, ModelFiles files = ModelFiles::All,
                                  const Progress& progress = {});

/// Brings the cache up to the repository's main branch, and returns the snapshot's folder.
std::filesystem::path pullModel(const std::string& hubId, ModelFiles files = ModelFiles::All,
                                const Progress& progress = {});

} // namespace lamella
