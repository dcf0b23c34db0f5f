#include "hub/hub.h"

#include "base/platform.h"
#include "base/wording.h"
#include "hub/cache.h"
#include "hub/folder_download.h"
#include "hub/gguf_download.h"
#include "hub/ollama_store.h"
#include "hub/settings.h"
#include "hub/waiting.h"
#include "io/model_source.h"

#include <algorithm>

namespace lamella {
namespace {

template <typename Action>
auto explainingDiskErrors(const Action& action) {
    try {
        return action();
    } catch (const std::filesystem::filesystem_error& error) {
        throw Error(
            error.path1(), Core::tr("cannot be used ({}).", error.code().message()),
            Core::tr("Check its permissions and the free space. HF_HUB_CACHE chooses where downloads go."));
    }
}

std::optional<hub::Listing> listingIfOffered(const std::string& repository, const Progress& progress) {
    try {
        return hub::Remote(repository).list(progress);
    } catch (const Error&) {
        return std::nullopt;
    }
}

std::filesystem::path pullFromHub(const hub::HubId& id, ModelFiles files, const Progress& progress) {
    if (!id.tag.empty()) {
        return hub::pullGguf(id, hub::Remote(id.repository).list(progress), progress);
    }
    try {
        return hub::pullFolder(id.repository, files, progress);
    } catch (const hub::NotAFolderModel&) {
        const auto listing = listingIfOffered(id.repository, progress);
        if (!listing || !hub::offersGguf(*listing)) {
            throw;
        }
        return hub::pullGguf(id, *listing, progress);
    }
}

std::filesystem::path locateOnHub(const hub::HubId& id, ModelFiles files, const Progress& progress) {
    if (const auto folder = id.tag.empty() ? hub::cachedFolder(id.repository, files) : std::nullopt) {
        hub::completeFolder(id.repository, *folder, progress);
        return *folder;
    }
    // With no tag, a repository that has both formats means its safetensors.
    const auto gguf = hub::cachedGguf(id);
    return gguf && (!id.tag.empty() || !hub::mayOfferFolder(id.repository, progress))
               ? *gguf
               : pullFromHub(id, files, progress);
}

std::string adviceOnMissing(const std::string& model) {
    // Qt puts this in place of the bytes that it cannot decode.
    if (model.find("\uFFFD") != std::string::npos) {
        return Core::tr(
            "The window cannot open a path that is not valid UTF-8. Rename the file or its folder.");
    }
    return Core::tr("Give a model's folder, a GGUF file, a Hub id such as "
                    "HuggingFaceTB/SmolLM2-135M-Instruct, "
                    "a name from `lamella-cli models`, or `sample`.") +
           hub::closedStoreAdvice();
}

} // namespace

const SampleModel* findSample(const std::string& model) {
    const auto found = std::ranges::find(sampleModels, model, &SampleModel::name);
    return found != sampleModels.end() ? &*found : nullptr;
}

std::filesystem::path locateModel(const std::string& model, ModelFiles files, const Progress& progress) {
    if (findSample(model) != nullptr) {
        return resourceFolder() / model;
    }
    return explainingDiskErrors([&] {
        const std::filesystem::path path = hub::expandHome(model);
        // Links stay unresolved: a snapshot's files point into a folder of nameless blobs.
        if (std::filesystem::is_directory(path)) {
            return (std::filesystem::absolute(path) / "").parent_path();
        }
        if (std::filesystem::exists(path)) {
            return modelPathOf(std::filesystem::absolute(path));
        }
        if (const auto manifest = hub::findOllamaManifest(model)) {
            return *manifest;
        }
        const auto id = hub::parseHubId(model);
        if (!id || id->namesFile()) {
            throw Error(Core::tr("There is no file or folder named \"{}\", and no such Ollama model.", model),
                        adviceOnMissing(model));
        }
        return locateOnHub(*id, files, progress);
    });
}

std::filesystem::path pullModel(const std::string& hubId, ModelFiles files, const Progress& progress) {
    const auto id = hub::parseHubId(hubId);
    if (!id) {
        throw Error(Core::tr("\"{}\" is not a Hub id.", hubId),
                    Core::tr("Write it as owner/name, such as HuggingFaceTB/SmolLM2-135M-Instruct, or as "
                             "owner/name:Q4_K_M."));
    }
    return explainingDiskErrors([&] { return pullFromHub(*id, files, progress); });
}

void discardUnfinishedFiles(const std::string& hubId, const Progress& progress) {
    const auto id = hub::parseHubId(hubId);
    const auto discard = [&] { return hub::Cache(id->repository).discardUnfinished(); };
    // A download that has just been cancelled takes up to a second to let go of its file.
    constexpr int attempts = 15;
    for (int attempt = 0; id && attempt < attempts && !explainingDiskErrors(discard); ++attempt) {
        hub::pause(std::chrono::milliseconds(200), progress);
    }
}

} // namespace lamella
