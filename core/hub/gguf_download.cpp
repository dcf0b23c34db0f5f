#include "hub/gguf_download.h"

#include "base/letter_case.h"
#include "base/wording.h"
#include "hub/cache.h"
#include "io/folder_model.h"
#include "io/gguf/file_names.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace lamella::hub {
namespace {

using Names = std::vector<std::string>;

/// With no tag, the first of these that is offered: the usual compromise, then its neighbours.
constexpr std::array preferredTags{"Q4_K_M", "Q4_K_S", "Q5_K_M", "Q4_0", "IQ4_XS", "IQ4_NL", "Q5_K_S",
                                   "Q6_K",   "Q8_0",   "Q3_K_M", "Q2_K", "BF16",   "F16",    "F32"};

/// One name for each model. A name that could leave the snapshot's folder is no model.
Names modelsIn(Names names) {
    std::erase_if(names, [](const std::string& name) {
        const std::filesystem::path path(name);
        return !name.ends_with(".gguf") || !std::all_of(path.begin(), path.end(), [](const auto& part) {
            return isPlainName(part.string());
        });
    });
    Names models;
    std::set<std::string> stems;
    // Some publishers offer one model both whole and split.
    for (const std::string& name : ggufModelsAmong(std::move(names))) {
        if (stems.insert(GgufName(name).stem).second) {
            models.push_back(name);
        }
    }
    return models;
}

std::string stemOf(const std::string& name) {
    return GgufName(std::filesystem::path(name).filename()).stem;
}

/// Those that the tag names in full; else those that end with it; else those that have it as a word.
Names matching(const Names& models, const std::string& tag) {
    const auto words = [](const std::string& name) {
        std::string text = '-' + upperCase(stemOf(name)) + '-';
        std::ranges::replace(text, '.', '-');
        return text;
    };
    const std::string wanted = words(tag);
    std::map<int, Names> byCloseness;
    for (const std::string& model : models) {
        const std::string name = words(model);
        if (name == wanted) {
            byCloseness[0].push_back(model);
        } else if (name.ends_with(wanted) || name.ends_with('_' + wanted.substr(1))) {
            byCloseness[1].push_back(model);
        } else if (name.find(wanted) != std::string::npos) {
            byCloseness[2].push_back(model);
        }
    }
    return byCloseness.empty() ? Names() : byCloseness.begin()->second;
}

/// One model, unless the choice is open or nothing fits.
Names candidates(const Names& models, const std::string& tag) {
    if (!tag.empty()) {
        return matching(models, tag);
    }
    for (const char* preferred : preferredTags) {
        if (Names found = matching(models, preferred); !found.empty()) {
            return found;
        }
    }
    return models;
}

std::string shortestTag(const Names& models, const std::string& model) {
    const std::string stem = stemOf(model);
    const std::string last = stem.substr(stem.find_last_of("-.") + 1);
    return matching(models, last) == Names{model} ? last : stem;
}

/// Each complete model's snapshot, by its name there. The main branch's copy comes before an older one.
std::map<std::string, std::filesystem::path> completeModels(const std::string& repository) {
    std::map<std::string, std::filesystem::path> complete;
    for (const std::filesystem::path& snapshot : Cache(repository).snapshots()) {
        Names names;
        std::error_code unreadable;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(snapshot, unreadable)) {
            names.push_back(entry.path().lexically_relative(snapshot).generic_string());
        }
        for (const std::string& model : ggufModelsAmong(std::move(names))) {
            const Names shards = GgufName(model).shards;
            if (std::ranges::all_of(shards,
                                    [&](const std::string& name) { return exists(snapshot / name); })) {
                complete.emplace(model, snapshot);
            }
        }
    }
    return complete;
}

Names modelsIn(const std::map<std::string, std::filesystem::path>& complete) {
    Names names;
    for (const auto& entry : complete) {
        names.push_back(entry.first);
    }
    return modelsIn(std::move(names));
}

} // namespace

std::vector<CachedGguf> cachedGgufs(const std::string& repository) {
    const auto complete = completeModels(repository);
    const Names models = modelsIn(complete);
    std::vector<CachedGguf> cached;
    for (const std::string& model : models) {
        cached.push_back({shortestTag(models, model)});
        for (const std::string& shard : GgufName(model).shards) {
            cached.back().files.push_back(complete.at(model) / shard);
        }
    }
    return cached;
}

std::optional<std::filesystem::path> cachedGguf(const HubId& id) {
    const auto complete = completeModels(id.repository);
    const Names found = candidates(modelsIn(complete), id.tag);
    return found.size() == 1 ? std::optional(complete.at(found.front()) / found.front()) : std::nullopt;
}

bool offersGguf(const Listing& listing) {
    return !modelsIn(listing.names).empty();
}

std::vector<RemoteFile> describeGguf(const HubId& id, const Listing& listing, const Progress& progress) {
    const Names models = modelsIn(listing.names);
    if (models.empty()) {
        throw Error(Core::tr("{} has no GGUF files.", id.repository),
                    Core::tr("Leave out \":{}\", or choose a GGUF repository.", id.tag));
    }
    const Names found = candidates(models, id.tag);
    if (found.size() != 1) {
        Names tags;
        for (const std::string& model : found.empty() ? models : found) {
            tags.push_back(shortestTag(models, model));
        }
        throw Error(found.empty() ? Core::tr("{} has no GGUF file in {}.", id.repository, id.tag)
                                  : Core::tr("{} has several GGUF files that fit.", id.repository),
                    Core::tr("Put one of these after the colon: {}.", fmt::join(tags, ", ")));
    }
    const Remote remote(id.repository);
    std::vector<RemoteFile> shards;
    for (const std::string& name : GgufName(found.front()).shards) {
        const auto file = remote.describe(listing.commit, name, progress);
        if (!file) {
            throw Error(Core::tr("{} has no {}.", id.repository, name),
                        Core::tr("Choose another quantisation."));
        }
        shards.push_back(*file);
    }
    return shards;
}

std::filesystem::path pullGguf(const HubId& id, const Listing& listing, const Progress& progress) {
    const std::vector<RemoteFile> shards = describeGguf(id, listing, progress);
    const Cache cache(id.repository);
    cache.storeAll(Remote(id.repository), shards, progress);
    if (std::ranges::find(listing.names, "config.json") == listing.names.end()) {
        cache.noteAbsent(listing.commit, "config.json");
    }
    // Moving the branch would hide a safetensors copy from the same repository.
    const auto main = cache.mainCommit();
    if (!main || !FolderModel(cache.snapshot(*main)).hasWeights()) {
        cache.setMainCommit(listing.commit, progress);
    }
    return cache.snapshot(listing.commit) / shards.front().name;
}

} // namespace lamella::hub
