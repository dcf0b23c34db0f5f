#include "io/gguf/shards.h"

#include "base/files.h"
#include "base/wording.h"
#include "io/gguf/file_names.h"
#include "io/settings.h"

#include <fmt/ranges.h>

namespace lamella {
namespace {

constexpr const char* mixedShardsAdvice =
    Core::trLater("Check that all the shards come from one copy of the model.");

/// What a file's header says of its place in a set. `index` counts from 0, though the names count from 1.
struct ShardPlace {
    std::uint32_t index = 0;
    std::uint32_t count = 1;
    std::uint32_t tensors = 0;

    bool operator==(const ShardPlace&) const = default;
};

ShardPlace placeOf(const GgufFile& file) {
    return naming(file.path, [&] {
        const Settings split(file.metadata, "split.");
        // A file that was merged from shards keeps the keys, with a count of 0.
        const std::uint32_t count = split.get("count", 0U);
        return count <= 1 ? ShardPlace{}
                          : ShardPlace{split.get<std::uint32_t>("no"), count,
                                       split.get<std::uint32_t>("tensors.count")};
    });
}

/// Links stay unresolved: in the Hugging Face cache, they lead to blobs that have no names.
std::vector<std::filesystem::path> pathsOfSet(const GgufFile& file) {
    const ShardPlace place = placeOf(file);
    if (place.count == 1) {
        return {file.path};
    }
    const std::vector<std::string> names = GgufName(file.path.filename()).shards;
    if (names.size() != place.count || place.index >= place.count ||
        names[place.index] != file.path.filename()) {
        throw Error(file.path,
                    Core::tr("is shard {} of {}, but is not named as one.", place.index + 1, place.count),
                    Core::tr("Give it back a name that ends in -{:05}-of-{:05}.gguf, beside the others.",
                             place.index + 1, place.count));
    }
    std::vector<std::filesystem::path> paths;
    std::vector<std::string> missing;
    for (const std::string& name : names) {
        if (!isPresent(paths.emplace_back(file.path.parent_path() / name))) {
            missing.push_back(name);
        }
    }
    if (!missing.empty()) {
        throw Error(file.path,
                    Core::tr("is one of {} shards, and its folder is missing {}.", place.count,
                             fmt::join(missing, ", ")),
                    Core::tr("Download them all into one folder."));
    }
    return paths;
}

GgufFile openShard(const std::filesystem::path& path, ShardPlace sibling, std::uint32_t index,
                   bool headerOnly) {
    GgufFile shard(path, headerOnly);
    sibling.index = index;
    if (placeOf(shard) != sibling) {
        throw Error(path, Core::tr("is not shard {} of the same {} as the others.", index + 1, sibling.count),
                    Core::translated(mixedShardsAdvice));
    }
    return shard;
}

} // namespace

GgufFile firstShard(const std::filesystem::path& file, bool headerOnly) {
    GgufFile given(file, headerOnly);
    if (const ShardPlace place = placeOf(given); place.index != 0) {
        return openShard(pathsOfSet(given).front(), place, 0, headerOnly);
    }
    return given;
}

TensorSet tensorsOfSet(const GgufFile& first) {
    const ShardPlace place = placeOf(first);
    const std::vector<std::filesystem::path> paths = pathsOfSet(first);
    TensorSet set{.origin = first.path, .headersOnly = first.headerOnly};
    set.add(first.mapping, first.tensors);
    for (std::uint32_t index = 1; index < place.count; ++index) {
        const GgufFile shard = openShard(paths[index], place, index, first.headerOnly);
        set.add(shard.mapping, shard.tensors);
    }
    if (place.count > 1 && set.tensors.size() != place.tensors) {
        throw Error(first.path,
                    Core::tr("counts {} tensors, and its shards hold {}.", place.tensors, set.tensors.size()),
                    Core::translated(mixedShardsAdvice));
    }
    return set;
}

} // namespace lamella
