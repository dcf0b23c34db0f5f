#include "hub/local_models.h"

#include "hub/cache.h"
#include "hub/folder_download.h"
#include "hub/gguf_download.h"
#include "hub/ollama_store.h"
#include "hub/settings.h"
#include "io/folder_model.h"
#include "io/ollama.h"

#include <functional>

namespace lamella {
namespace {

/// `weightFiles` may throw, as a broken model is listed with its problem.
LocalModel examined(LocalModel model,
                    const std::function<std::vector<std::filesystem::path>()>& weightFiles) {
    try {
        for (const std::filesystem::path& file : weightFiles()) {
            model.bytes += hub::sizeOnDisk(file);
        }
        const auto source = ModelSource::open(model.path);
        const ModelSpec spec = source->shape().spec;
        model.format = source->checkpoint(spec).format;
        model.architecture = spec.architecture;
        model.parameters = parameterCount(spec);
    } catch (const std::runtime_error& error) {
        model.problem = error.what();
    }
    return model;
}

void addRepository(const std::string& repository, std::vector<LocalModel>& models) {
    for (const hub::CachedGguf& gguf : hub::cachedGgufs(repository)) {
        models.push_back(examined({repository + ':' + gguf.tag, ModelStore::HuggingFace, gguf.files.front()},
                                  [&] { return gguf.files; }));
    }
    if (const auto folder = hub::cachedFolder(repository, ModelFiles::All)) {
        models.push_back(examined({repository, ModelStore::HuggingFace, *folder}, [&] {
            std::vector<std::filesystem::path> files;
            for (const std::string& name : safetensorsNames(*folder)) {
                files.push_back(*folder / name);
            }
            return files;
        }));
    }
}

} // namespace

std::vector<LocalModel> listLocalModels() {
    constexpr std::string_view prefix = "models--";
    std::vector<LocalModel> models;
    for (const std::filesystem::path& folder : hub::entriesOf(hub::cacheFolder())) {
        std::string name = folder.filename();
        const std::size_t slash = name.find("--", prefix.size());
        if (!name.starts_with(prefix) || slash == std::string::npos) {
            continue;
        }
        name.replace(slash, 2, "/").erase(0, prefix.size());
        try {
            addRepository(name, models);
        } catch (const std::runtime_error& error) {
            models.push_back({.name = name, .path = folder, .problem = error.what()});
        }
    }
    for (const std::filesystem::path& manifest : hub::ollamaManifests()) {
        models.push_back(examined({ollamaName(manifest), ModelStore::Ollama, manifest},
                                  [&] { return std::vector{ollamaWeights(manifest)}; }));
    }
    return models;
}

} // namespace lamella
