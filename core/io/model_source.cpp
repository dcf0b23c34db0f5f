#include "io/model_source.h"

#include "base/error.h"
#include "base/files.h"
#include "base/wording.h"
#include "io/folder_model.h"
#include "io/gguf/file_names.h"
#include "io/gguf/gguf_model.h"
#include "io/ollama.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace lamella {

std::unique_ptr<ModelSource> ModelSource::open(const std::filesystem::path& path,
                                               const ReadOptions& options) try {
    if (!std::filesystem::is_directory(path)) {
        return isOllamaManifest(path) ? openOllamaModel(path, options)
                                      : std::make_unique<GgufModel>(path, options);
    }
    auto folder = std::make_unique<FolderModel>(path, options.headersOnly);
    const std::vector<std::string> models = ggufModelsIn(path);
    if (models.empty() || folder->hasWeights()) {
        if (!options.preTokenizer.empty()) {
            throw Error(path, Core::tr("is a folder whose tokenizer states its own pre-tokenizer."),
                        Core::tr("Leave out --pre-tokenizer, which is for GGUF files."));
        }
        return folder;
    }
    if (models.size() > 1) {
        throw Error(path, Core::tr("holds {} GGUF models: {}.", models.size(), fmt::join(models, ", ")),
                    Core::tr("Choose one of the files."));
    }
    return std::make_unique<GgufModel>(path / models.front(), options);
} catch (const std::filesystem::filesystem_error& error) {
    throw unreadableFile(path, error.code());
}

std::filesystem::path modelPathOf(const std::filesystem::path& file) {
    const std::filesystem::path folder = file.parent_path();
    const bool partOfFolder = isPresent(folder / "config.json") || file.extension() == ".json" ||
                              file.extension() == ".safetensors" || file.extension() == ".model";
    return partOfFolder && !isGguf(file) ? folder : file;
}

void requireRunnable(const ModelSpec& spec) {
    validate(spec);
    constexpr std::uint32_t longestTraining = 1U << 24U;
    if (spec.trainedContext == 0 || spec.trainedContext > longestTraining) {
        throw Error(Core::tr("Its context length is {}, but must be from 1 to {}.", spec.trainedContext,
                             longestTraining));
    }
    const auto turns = [](float frequency) { return std::isfinite(frequency) && frequency > 0; };
    if (!std::ranges::all_of(rotaryFrequencies(spec), turns)) {
        throw Error(Core::tr("Its RoPE base and scaling do not give frequencies above 0."));
    }
}

} // namespace lamella
