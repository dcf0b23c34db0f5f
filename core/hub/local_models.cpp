#include "hub/local_models.h"

#include "base/letter_case.h"
#include "hub/cache.h"
#include "hub/folder_download.h"
#include "hub/gguf_download.h"
#include "hub/lm_studio_store.h"
#include "hub/ollama_store.h"
#include "hub/settings.h"
#include "io/folder_model.h"
#include "io/gguf/file_names.h"
#include "io/ollama.h"

#include <algorithm>
#include <array>
#include <set>

namespace lamella {
namespace {

std::vector<std::filesystem::path> weightFilesOf(const std::filesystem::path& model) {
    std::vector<std::filesystem::path> files;
    if (std::filesystem::is_directory(model)) {
        for (const std::string& name : safetensorsNames(model)) {
            files.push_back(model / name);
        }
    } else if (isOllamaManifest(model)) {
        files.push_back(ollamaWeights(model));
    } else {
        for (const std::string& name : GgufName(model.filename()).shards) {
            files.push_back(model.parent_path() / name);
        }
    }
    return files;
}

/// A broken model is listed with its problem.
LocalModel measured(const std::string& name, const std::string& title, ModelStore store,
                    const std::filesystem::path& path) {
    LocalModel model{.name = name, .title = title, .store = store, .path = path};
    try {
        for (const std::filesystem::path& file : weightFilesOf(path)) {
            std::error_code absent;
            model.bytes += hub::sizeOnDisk(file);
            model.written = std::max(model.written, std::filesystem::last_write_time(file, absent));
        }
    } catch (const std::exception& error) {
        model.problem = error.what();
    }
    return model;
}

void addRepository(const std::string& repository, std::vector<LocalModel>& models) {
    for (const hub::CachedGguf& gguf : hub::cachedGgufs(repository)) {
        const std::string name = repository + ':' + gguf.tag;
        models.push_back(measured(name, name, ModelStore::HuggingFace, gguf.files.front()));
    }
    if (const auto folder = hub::cachedFolder(repository, ModelFiles::All)) {
        models.push_back(measured(repository, repository, ModelStore::HuggingFace, *folder));
    }
}

void addHubCache(std::vector<LocalModel>& models, const Progress& progress) {
    constexpr std::string_view prefix = "models--";
    for (const std::filesystem::path& folder : hub::entriesOf(hub::cacheFolder())) {
        progress.throwIfCancelled();
        std::string name = folder.filename();
        const std::size_t slash = name.find("--", prefix.size());
        if (!name.starts_with(prefix) || slash == std::string::npos) {
            continue;
        }
        name.replace(slash, 2, "/").erase(0, prefix.size());
        try {
            addRepository(name, models);
        } catch (const std::exception& error) {
            models.push_back({.name = name,
                              .title = name,
                              .store = ModelStore::HuggingFace,
                              .path = folder,
                              .problem = error.what()});
        }
    }
}

void addOllamaStores(std::vector<LocalModel>& models, const Progress& progress) {
    std::set<std::string> taken;
    for (const std::filesystem::path& manifest : hub::ollamaManifests()) {
        progress.throwIfCancelled();
        // A name that two stores have opens the first one's model.
        const std::string title = ollamaName(manifest);
        const bool isFirst = taken.insert(upperCase(title)).second;
        models.push_back(measured(isFirst ? title : manifest.string(), title, ModelStore::Ollama, manifest));
    }
}

} // namespace

std::string_view nameOf(ModelStore store) {
    constexpr std::array names{"Hugging Face", "Ollama", "LM Studio", ""};
    return names.at(static_cast<std::size_t>(store));
}

std::vector<LocalModel> findLocalModels(const Progress& progress) {
    std::vector<LocalModel> models;
    addHubCache(models, progress);
    addOllamaStores(models, progress);
    for (const hub::LmStudioModel& found : hub::lmStudioModels(progress)) {
        models.push_back(measured(found.path, found.title, ModelStore::LmStudio, found.path));
    }
    return models;
}

LocalModel localModelAt(const std::filesystem::path& path) {
    return measured(path, GgufName(path.filename()).stem, ModelStore::None, path);
}

LocalModel examined(LocalModel model) {
    if (!model.problem.empty()) {
        return model;
    }
    try {
        const auto source = ModelSource::open(model.path);
        const ModelSpec spec = source->shape().spec;
        model.format = source->checkpoint(spec).format;
        model.architecture = spec.architecture;
        model.parameters = parameterCount(spec);
    } catch (const std::exception& error) {
        model.problem = error.what();
    }
    return model;
}

std::vector<LocalModel> listLocalModels() {
    std::vector<LocalModel> models = findLocalModels();
    std::ranges::transform(models, models.begin(), examined);
    return models;
}

} // namespace lamella
