#include "hub/hub.h"

#include "base/files.h"
#include "base/platform.h"
#include "hub/cache.h"
#include "hub/settings.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <vector>

namespace lamella {
namespace {

constexpr const char* configName = "config.json";
constexpr const char* tokenizerName = "tokenizer.json";
constexpr const char* indexName = "model.safetensors.index.json";
constexpr std::array optionalNames{"generation_config.json", "tokenizer_config.json",
                                   "special_tokens_map.json", "chat_template.jinja"};

/// Safe as one part of a path or an address, and on a terminal.
bool isPlainName(std::string_view name) {
    constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";
    return !name.empty() && name.size() <= 120 && !name.starts_with('.') &&
           name.find_first_not_of(letters) == std::string_view::npos;
}

bool isHubId(std::string_view text) {
    const std::size_t slash = text.find('/');
    // The cache writes the slash as "--", so the Hub allows that in no id.
    return slash != std::string_view::npos && isPlainName(text.substr(0, slash)) &&
           isPlainName(text.substr(slash + 1)) && text.find("--") == std::string_view::npos;
}

/// The index's shards, or else the single file. Any other weights in a repository are a second copy.
std::set<std::string> weightNames(const std::filesystem::path& snapshot) {
    const std::filesystem::path index = snapshot / indexName;
    if (!std::filesystem::exists(index)) {
        return {"model.safetensors"};
    }
    const nlohmann::json contents = readJson(index);
    std::set<std::string> names;
    if (contents.contains("weight_map")) {
        for (const nlohmann::json& shard : contents["weight_map"]) {
            names.insert(shard.is_string() ? shard.get<std::string>() : "");
        }
    }
    const auto isShard = [](const std::string& name) {
        return isPlainName(name) && name.ends_with(".safetensors");
    };
    if (names.empty() || !std::ranges::all_of(names, isShard)) {
        throw Error(index, "must name safetensors files in its own folder.", "Tell the model's publisher.");
    }
    return names;
}

std::vector<std::string> requiredNames(const std::filesystem::path& snapshot, ModelFiles files) {
    std::vector<std::string> names{configName, tokenizerName};
    if (files == ModelFiles::All) {
        const std::set<std::string> weights = weightNames(snapshot);
        names.insert(names.end(), weights.begin(), weights.end());
    }
    return names;
}

/// Stores one commit's files, and returns that commit.
std::string fetchRevision(const std::string& hubId, const std::string& revision, ModelFiles files,
                          const Progress& progress) {
    if (hub::offline()) {
        throw Error(fmt::format("{} cannot be downloaded in offline mode.", hubId),
                    "Unset HF_HUB_OFFLINE and TRANSFORMERS_OFFLINE, or choose a model that is already here.");
    }
    const hub::Remote remote(hubId);
    const hub::Cache cache(hubId);
    const auto config = remote.describe(revision, configName, progress);
    if (!config) {
        throw Error(fmt::format("{} is neither a folder here nor a Hub model with a config.json.", hubId),
                    "Check the spelling, and choose a repository in the transformers format.");
    }
    const std::string& commit = config->commit;
    const auto describe = [&](const std::string& name) {
        auto file = remote.describe(commit, name, progress);
        if (!file) {
            cache.noteAbsent(commit, name);
        } else if (file->commit != commit) {
            throw Error(fmt::format("The server mixes two versions of {}.", hubId), "Try again later.");
        }
        return file;
    };

    if (const auto index = files == ModelFiles::All ? describe(indexName) : std::nullopt) {
        cache.store(remote, *index, {.stop = progress.stop});
    }
    // Optional files go first, so that an interrupted download never looks like a model without them.
    std::vector<hub::RemoteFile> wanted;
    for (const char* name : optionalNames) {
        if (const auto file = describe(name)) {
            wanted.push_back(*file);
        }
    }
    for (const std::string& name : requiredNames(cache.snapshot(commit), files)) {
        const auto file = name == configName ? config : describe(name);
        if (!file) {
            throw Error(fmt::format("{} has no {}.", hubId, name),
                        "Choose a repository with safetensors weights and a tokenizer.json.");
        }
        wanted.push_back(*file);
    }

    std::uint64_t total = 0;
    for (const hub::RemoteFile& file : wanted) {
        total += file.size;
    }
    std::uint64_t finished = 0;
    const auto advance = [&](std::uint64_t done, std::uint64_t) { progress.report(finished + done, total); };
    for (const hub::RemoteFile& file : wanted) {
        cache.store(remote, file, {advance, progress.stop});
        finished += file.size;
        progress.report(finished, total);
    }
    return commit;
}

bool hubAnswers(const std::string& hubId, const std::string& commit, const Progress& progress) {
    try {
        return !hub::offline() && hub::Remote(hubId).describe(commit, configName, progress);
    } catch (const Error&) {
        return false;
    }
}

std::optional<std::filesystem::path> cachedModel(const std::string& hubId, ModelFiles files,
                                                 const Progress& progress) {
    const hub::Cache cache(hubId);
    const auto commit = cache.mainCommit();
    if (!commit) {
        return std::nullopt;
    }
    const std::filesystem::path snapshot = cache.snapshot(*commit);
    const auto present = [&](const std::string& name) { return std::filesystem::exists(snapshot / name); };
    if (!std::ranges::all_of(requiredNames(snapshot, files), present)) {
        return std::nullopt;
    }
    const auto settled = [&](const char* name) { return present(name) || cache.knownAbsent(*commit, name); };
    // Other programs may not note which files do not exist. Their copies have to open with no network too.
    if (!std::ranges::all_of(optionalNames, settled) && hubAnswers(hubId, *commit, progress)) {
        fetchRevision(hubId, *commit, ModelFiles::WithoutWeights, progress);
    }
    return snapshot;
}

template <typename Action>
std::filesystem::path explainingDiskErrors(const Action& action) {
    try {
        return action();
    } catch (const std::filesystem::filesystem_error& error) {
        throw Error(error.path1(), fmt::format("cannot be used ({}).", error.code().message()),
                    "Check its permissions and the free space. HF_HUB_CACHE chooses where downloads go.");
    }
}

} // namespace

std::filesystem::path locateModel(const std::string& model, ModelFiles files, const Progress& progress) {
    if (model == "sample") {
        return resourceFolder() / "sample";
    }
    return explainingDiskErrors([&] {
        const std::filesystem::path path = hub::expandHome(model);
        if (std::filesystem::is_directory(path)) {
            // Links stay unresolved: a snapshot's files point into a folder of nameless blobs.
            return (std::filesystem::absolute(path) / "").parent_path();
        }
        if (std::filesystem::exists(path)) {
            if (path.extension() == ".gguf") {
                throw Error(path, "is a GGUF file, which Lamella does not read.",
                            "Choose the model's Hugging Face folder or Hub id instead.");
            }
            return std::filesystem::absolute(path).parent_path();
        }
        const bool namesFile =
            path.extension() == ".safetensors" || path.extension() == ".json" || path.extension() == ".gguf";
        if (namesFile || !isHubId(model)) {
            throw Error(
                fmt::format("There is no file or folder named \"{}\".", model),
                "Give a model's folder, a Hub id such as HuggingFaceTB/SmolLM2-135M-Instruct, or `sample`.");
        }
        const auto cached = cachedModel(model, files, progress);
        return cached ? *cached : pullModel(model, files, progress);
    });
}

std::filesystem::path pullModel(const std::string& hubId, ModelFiles files, const Progress& progress) {
    if (!isHubId(hubId)) {
        throw Error(fmt::format("\"{}\" is not a Hub id.", hubId),
                    "Write it as owner/name, such as HuggingFaceTB/SmolLM2-135M-Instruct.");
    }
    return explainingDiskErrors([&] {
        const hub::Cache cache(hubId);
        const std::string commit = fetchRevision(hubId, "main", files, progress);
        // Last, so that a failed update leaves the earlier version in use.
        cache.setMainCommit(commit, progress);
        return cache.snapshot(commit);
    });
}

} // namespace lamella
