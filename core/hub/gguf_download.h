#pragma once

#include "hub/names.h"
#include "hub/remote.h"

#include <filesystem>
#include <optional>
#include <vector>

// Repositories of GGUF files.
namespace lamella::hub {

struct CachedGguf {
    /// The shortest tag that chooses this model among the cached ones.
    std::string tag;
    /// All the shards, in order.
    std::vector<std::filesystem::path> files;
};

/// The repository's complete models in the cache. Asks no server.
std::vector<CachedGguf> cachedGgufs(const std::string& repository);
/// The first shard of the one that `id` chooses.
std::optional<std::filesystem::path> cachedGguf(const HubId& id);

bool offersGguf(const Listing& listing);
/// The shards of the model that `id` chooses, in order.
std::vector<RemoteFile> describeGguf(const HubId& id, const Listing& listing, const Progress& progress);
/// Returns the first shard.
std::filesystem::path pullGguf(const HubId& id, const Listing& listing, const Progress& progress);

} // namespace lamella::hub
