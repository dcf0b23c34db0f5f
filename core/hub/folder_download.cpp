#include "hub/folder_download.h"

#include "base/wording.h"
#include "hub/cache.h"
#include "hub/names.h"
#include "io/folder_model.h"

#include <algorithm>
#include <array>

namespace lamella::hub {
namespace {

constexpr const char* configName = "config.json";
constexpr const char* tokenizerName = "tokenizer.json";
constexpr const char* bareTokenizerName = "tokenizer.model";
constexpr std::array optionalNames{"generation_config.json", "tokenizer_config.json",
                                   "special_tokens_map.json", "chat_template.jinja"};

/// Stores one commit's files, and returns that commit.
std::string fetchRevision(const std::string& repository, const std::string& revision, ModelFiles files,
                          const Progress& progress) {
    const Remote remote(repository);
    const Cache cache(repository);
    const auto config = remote.describe(revision, configName, progress);
    if (!config) {
        throw NotAFolderModel(
            Core::tr("{} is neither a folder here nor a Hub model with a config.json.", repository),
            Core::tr("Check the spelling, and choose a repository in the transformers or GGUF format."));
    }
    const std::string& commit = config->commit;
    std::vector<RemoteFile> wanted;
    const auto want = [&](const std::string& name) {
        if (const auto file = remote.describe(commit, name, progress)) {
            wanted.push_back(*file);
            return true;
        }
        cache.noteAbsent(commit, name);
        return false;
    };
    const auto lacking = [&](const std::string& name) {
        return NotAFolderModel(
            Core::tr("{} has no {}.", repository, name),
            Core::tr("Choose a repository with safetensors weights and a tokenizer, or with GGUF files."));
    };

    if (files == ModelFiles::All && want(safetensorsIndexName)) {
        cache.store(remote, wanted.back(), {.stop = progress.stop});
        wanted.clear();
    }
    // Optional files go first, so that an interrupted download never looks like a model without them.
    std::ranges::for_each(optionalNames, want);
    wanted.push_back(*config);
    if (!want(tokenizerName)) {
        want("added_tokens.json");
        if (!want(bareTokenizerName)) {
            throw lacking(Core::tr("tokenizer.json or tokenizer.model"));
        }
    }
    if (files == ModelFiles::All) {
        for (const std::string& name : safetensorsNames(cache.snapshot(commit))) {
            if (!isPlainName(name)) {
                throw Error(Core::tr("The index of {} gives a shard a name that is not plain.", repository),
                            Core::tr("Tell the model's publisher."));
            }
            if (!want(name)) {
                throw lacking(name);
            }
        }
    }
    cache.storeAll(remote, wanted, progress);
    return commit;
}

bool hubOffersConfig(const std::string& repository, const std::string& commit, const Progress& progress) {
    try {
        return Remote(repository).describe(commit, configName, progress).has_value();
    } catch (const Error&) {
        return false;
    }
}

} // namespace

std::optional<std::filesystem::path> cachedFolder(const std::string& repository, ModelFiles files) {
    const Cache cache(repository);
    const auto commit = cache.mainCommit();
    if (!commit) {
        return std::nullopt;
    }
    const std::filesystem::path snapshot = cache.snapshot(*commit);
    const auto present = [&](const std::string& name) { return std::filesystem::exists(snapshot / name); };
    const bool whole = present(configName) && (present(tokenizerName) || present(bareTokenizerName)) &&
                       (files != ModelFiles::All || std::ranges::all_of(safetensorsNames(snapshot), present));
    return whole ? std::optional(snapshot) : std::nullopt;
}

void completeFolder(const std::string& repository, const std::filesystem::path& snapshot,
                    const Progress& progress) {
    const std::string commit = snapshot.filename();
    const auto settled = [&](const char* name) {
        return std::filesystem::exists(snapshot / name) || Cache(repository).knownAbsent(commit, name);
    };
    // Other programs may not note which files do not exist. Their copies have to open with no network too.
    if (!(settled(tokenizerName) && std::ranges::all_of(optionalNames, settled)) &&
        hubOffersConfig(repository, commit, progress)) {
        fetchRevision(repository, commit, ModelFiles::WithoutWeights, progress);
    }
}

bool mayOfferFolder(const std::string& repository, const Progress& progress) {
    const Cache cache(repository);
    const std::string commit = cache.mainCommit().value_or("main");
    const auto absent = [&](const char* name) { return cache.knownAbsent(commit, name); };
    return !absent(configName) && !absent(bareTokenizerName) && !absent("model.safetensors") &&
           hubOffersConfig(repository, commit, progress);
}

std::filesystem::path pullFolder(const std::string& repository, ModelFiles files, const Progress& progress) {
    const Cache cache(repository);
    const std::string commit = fetchRevision(repository, "main", files, progress);
    // Last, so that a failed update leaves the earlier version in use.
    cache.setMainCommit(commit, progress);
    return cache.snapshot(commit);
}

} // namespace lamella::hub
