#include "hub/headers.h"

#include "base/letter_case.h"
#include "base/wording.h"
#include "hub/cache.h"
#include "hub/folder_download.h"
#include "hub/gguf_download.h"
#include "hub/ollama_store.h"
#include "hub/settings.h"
#include "io/checkpoint.h"
#include "io/config.h"
#include "io/folder_model.h"
#include "io/gguf/gguf_file.h"
#include "io/safetensors.h"

#include <algorithm>
#include <random>

namespace lamella {
namespace {

constexpr const char* headersConfigName = "config.json";

class HeaderFetch {
public:
    HeaderFetch(const hub::HubId& id, const Progress& progress)
        : id_(id), progress_(progress), remote_(id.repository) {
        const std::filesystem::path root =
            std::filesystem::temp_directory_path() / fmt::format("lamella-{:08x}", std::random_device()());
        if (!std::filesystem::create_directory(root)) {
            throw Error(root, Core::tr("exists already."), Core::tr("Try again."));
        }
        temporary_ = {&id, [root](const void*) {
                          std::error_code ignored;
                          std::filesystem::remove_all(root, ignored);
                      }};
        std::filesystem::permissions(root, std::filesystem::perms::owner_all);
        // A model is named after its folder.
        folder_ = root / std::filesystem::path(id.repository).filename();
        std::filesystem::create_directory(folder_);
    }

    ModelHeaders run() const {
        const auto config =
            id_.tag.empty() ? remote_.describe("main", headersConfigName, progress_) : std::nullopt;
        if (config && fetchFolder(*config)) {
            return {folder_, temporary_};
        }
        // Some GGUF repositories have a config.json too.
        const hub::Listing listing = remote_.list(progress_);
        if (id_.tag.empty() && !hub::offersGguf(listing)) {
            if (config) {
                return {folder_, temporary_};
            }
            throw Error(Core::tr("{} has neither a config.json nor a GGUF file.", id_.repository),
                        Core::tr("Choose a repository in the transformers or GGUF format."));
        }
        const std::vector<hub::RemoteFile> shards = hub::describeGguf(id_, listing, progress_);
        for (const hub::RemoteFile& shard : shards) {
            fetchHeader<GgufFile>(shard);
        }
        return {placeOf(shards.front()), temporary_};
    }

private:
    std::filesystem::path placeOf(const hub::RemoteFile& file) const {
        return folder_ / std::filesystem::path(file.name).filename();
    }

    /// Asks for twice as much each time, since a GGUF header does not state its own length.
    template <class File>
    void fetchHeader(const hub::RemoteFile& file) const {
        for (std::uint64_t length = std::uint64_t{128} << 10U;; length *= 2) {
            remote_.downloadStart(file, placeOf(file), std::min(length, file.size), progress_);
            try {
                const File parsed(placeOf(file), true);
                return;
            } catch (const CutShort&) {
                if (length >= file.size) {
                    throw;
                }
            }
        }
    }

    /// Whether the repository has safetensors.
    bool fetchFolder(const hub::RemoteFile& config) const {
        constexpr std::uint64_t largestText = std::uint64_t{256} << 20U;
        const auto fetchText = [&](const hub::RemoteFile& file) {
            if (file.size > largestText) {
                throw Error(Core::tr("{} of {} is larger than 256 MiB, the limit for a text file.", file.name,
                                     id_.repository));
            }
            remote_.download(file, placeOf(file), progress_);
        };
        fetchText(config);
        const auto index = remote_.describe(config.commit, safetensorsIndexName, progress_);
        try {
            readConfig(placeOf(config));
        } catch (const Error&) {
            // Its tensors cannot be matched, so whoever reads the configuration needs none of them.
            return index || remote_.describe(config.commit, "model.safetensors", progress_);
        }
        if (index) {
            fetchText(*index);
        }
        return std::ranges::all_of(safetensorsNames(folder_), [&](const std::string& name) {
            const auto shard =
                hub::isPlainName(name) ? remote_.describe(config.commit, name, progress_) : std::nullopt;
            if (shard) {
                fetchHeader<SafetensorsFile>(*shard);
            }
            return shard.has_value();
        });
    }

    const hub::HubId& id_;
    const Progress& progress_;
    hub::Remote remote_;
    std::filesystem::path folder_;
    std::shared_ptr<const void> temporary_;
};

ModelHeaders headersOnHub(const hub::HubId& id, const Progress& progress) {
    const auto cached = [&](ModelFiles files) {
        return id.tag.empty() ? hub::cachedFolder(id.repository, files) : std::nullopt;
    };
    if (const auto folder = cached(ModelFiles::All)) {
        return {*folder};
    }
    if (const auto gguf = hub::cachedGguf(id);
        gguf && (!id.tag.empty() || !hub::mayOfferFolder(id.repository, progress))) {
        return {*gguf};
    }
    try {
        return HeaderFetch(id, progress).run();
    } catch (const Error&) {
        if (const auto withoutWeights = cached(ModelFiles::WithoutWeights)) {
            return {*withoutWeights};
        }
        throw;
    }
}

} // namespace

ModelHeaders locateHeaders(const std::string& model, const Progress& progress) try {
    const std::filesystem::path path = hub::expandHome(model);
    const auto id = hub::parseHubId(model);
    if (lowerCase(path.extension().string()) == ".json" && std::filesystem::is_regular_file(path)) {
        return {std::filesystem::absolute(path)};
    }
    if (!id || id->namesFile() || std::filesystem::exists(path) || hub::findOllamaManifest(model)) {
        return {locateModel(model, ModelFiles::WithoutWeights, progress)};
    }
    return headersOnHub(*id, progress);
} catch (const std::filesystem::filesystem_error& error) {
    throw Error(error.path1(), Core::tr("cannot be used ({}).", error.code().message()),
                Core::tr("Check its permissions and the free space."));
}

} // namespace lamella
