#pragma once

#include "base/progress.h"

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>

namespace lamella {

/// A GGUF file is always downloaded whole.
enum class ModelFiles : std::uint8_t { All, WithoutWeights };

/// A model that comes with Lamella.
struct SampleModel {
    const char* name;
    const char* title;
};
inline constexpr std::array<SampleModel, 2> sampleModels{
    {{"sample", "Sample model"}, {"sample-base", "Sample base"}}};
/// Null for any other MODEL argument.
const SampleModel* findSample(const std::string& model);

/// What `Model::open` takes for a MODEL argument: a sample, a folder, a file in one, a GGUF file, an Ollama
/// name or a Hub id. A Hub id that is complete in the Hugging Face cache opens with no network; otherwise it
/// is downloaded, with progress in bytes.
std::filesystem::path locateModel(const std::string& model, ModelFiles files = ModelFiles::All,
                                  const Progress& progress = {});

/// Brings the cache up to the repository's main branch, and returns the snapshot's folder or the GGUF file.
std::filesystem::path pullModel(const std::string& hubId, ModelFiles files = ModelFiles::All,
                                const Progress& progress = {});

/// Frees the disk of what cancelled downloads from this Hub id's repository have left. Whole files stay, and
/// so does one that a download is still adding to.
void discardUnfinishedFiles(const std::string& hubId, const Progress& progress = {});

} // namespace lamella
