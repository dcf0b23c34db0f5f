#include "hub/lm_studio_store.h"

#include "base/files.h"
#include "hub/cache.h"
#include "hub/settings.h"
#include "io/gguf/file_names.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>

namespace lamella::hub {
namespace {

/// Empty unless the settings can be read and name one.
std::filesystem::path chosenLmStudioStore(const std::filesystem::path& home) {
    try {
        return expandHome(readJson(home / "settings.json").value("downloadsFolder", ""));
    } catch (const std::exception&) {
        return {};
    }
}

/// Those that exist, each once, however links lead to them.
std::set<std::filesystem::path> lmStudioStores() {
    std::set<std::filesystem::path> stores;
    for (const std::filesystem::path& home : lmStudioHomes()) {
        for (const std::filesystem::path& store : {chosenLmStudioStore(home), home / "models"}) {
            std::error_code absent;
            stores.insert(std::filesystem::canonical(store, absent));
        }
    }
    stores.erase(std::filesystem::path());
    return stores;
}

/// `levels` is how much further down to look: a large model keeps each quantisation in a folder.
void addLmStudioFolder(const std::filesystem::path& folder, const std::string& publisher, int levels,
                       std::vector<LmStudioModel>& models) {
    std::vector<std::string> names;
    bool hasSafetensors = false;
    for (const std::filesystem::path& entry : entriesOf(folder)) {
        std::error_code unreadable;
        if (std::filesystem::is_directory(entry, unreadable)) {
            if (levels > 0 && !entry.filename().string().starts_with('.')) {
                addLmStudioFolder(entry, publisher, levels - 1, models);
            }
        } else if (entry.extension() == ".gguf") {
            names.push_back(entry.filename());
        } else {
            hasSafetensors = hasSafetensors || entry.extension() == ".safetensors";
        }
    }
    const auto isPresent = [&](const std::string& name) { return std::ranges::binary_search(names, name); };
    for (const std::string& name : ggufModelsAmong(names)) {
        if (const GgufName parts(name); std::ranges::all_of(parts.shards, isPresent)) {
            models.push_back({publisher + '/' + parts.stem, folder / name});
        }
    }
    if (hasSafetensors) {
        models.push_back({publisher + '/' + folder.filename().string(), folder});
    }
}

} // namespace

std::vector<LmStudioModel> lmStudioModels(const Progress& progress) {
    constexpr int repositoryAndQuantisation = 2;
    std::vector<LmStudioModel> models;
    for (const std::filesystem::path& store : lmStudioStores()) {
        for (const std::filesystem::path& publisher : entriesOf(store)) {
            progress.throwIfCancelled();
            addLmStudioFolder(publisher, publisher.filename(), repositoryAndQuantisation, models);
        }
    }
    return models;
}

} // namespace lamella::hub
