#include "base/files.h"

#include "base/json_depth.h"
#include "base/wording.h"

#include <nlohmann/json.hpp>

#include <array>
#include <cerrno>
#include <fstream>

namespace lamella {

Error unreadableFile(const std::filesystem::path& path, std::error_code cause) {
    return {path, Core::tr("cannot be read ({}).", cause.message()),
            Core::tr("Check the path and its permissions.")};
}

bool isPresent(const std::filesystem::path& path) {
    std::error_code failure;
    const bool present = std::filesystem::exists(path, failure);
    if (failure) {
        throw unreadableFile(path, failure);
    }
    return present;
}

std::string readFile(const std::filesystem::path& path) {
    constexpr std::size_t limit = std::size_t{256} << 20U;
    std::ifstream stream(path, std::ios::binary);
    std::string contents;
    std::array<char, 65536> chunk{};
    // In pieces, because a pipe has no size to ask for.
    while (stream.read(chunk.data(), chunk.size()).gcount() > 0) {
        contents.append(chunk.data(), static_cast<std::size_t>(stream.gcount()));
        if (contents.size() > limit) {
            throw Error(path, Core::tr("is larger than 256 MiB, the limit for a text file."),
                        Core::tr("Check that it is the right file."));
        }
    }
    if (!stream.eof()) {
        throw unreadableFile(path, {errno, std::generic_category()});
    }
    refuseLfsPointer(path, contents);
    return contents;
}

nlohmann::json readJson(const std::filesystem::path& path) {
    const std::string text = readFile(path);
    if (nestsTooDeeply(text)) {
        throw Error(path, Core::tr("nests its values deeper than the limit of {}.", deepestJson),
                    Core::tr("Check that it is the right file, or download it again."));
    }
    try {
        return nlohmann::json::parse(text);
    } catch (const nlohmann::json::exception& error) {
        const std::string_view reason = error.what();
        throw Error(path, Core::tr("is not valid JSON ({}).", reason.substr(reason.find(']') + 2)),
                    Core::tr("Correct it and save it as UTF-8, or download it again."));
    }
}

void refuseLfsPointer(const std::filesystem::path& path, std::string_view contents) {
    if (contents.starts_with("version https://git-lfs")) {
        throw Error(path, Core::tr("is a Git LFS pointer, not the file itself."),
                    Core::tr("Run `git lfs pull` in its folder."));
    }
}

} // namespace lamella
