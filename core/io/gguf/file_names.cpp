#include "io/gguf/file_names.h"

#include "base/letter_case.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <fstream>
#include <set>

namespace lamella {

bool isGguf(const std::filesystem::path& file) {
    std::string magic(4, '\0');
    if (std::error_code ignored; std::filesystem::is_regular_file(file, ignored)) {
        std::ifstream(file, std::ios::binary).read(magic.data(), std::ssize(magic));
    }
    return magic == "GGUF" || file.extension() == ".gguf";
}

GgufName::GgufName(const std::string& name) : shards{name}, stem(name) {
    constexpr std::size_t suffixLength = std::string_view("-00001-of-00002").size();
    constexpr std::size_t digits = 5;
    constexpr std::uint32_t mostShards = 1024;
    if (!name.ends_with(".gguf")) {
        return;
    }
    stem.resize(name.rfind('.'));
    if (stem.size() < suffixLength) {
        return;
    }
    std::uint32_t count = 0;
    std::from_chars(stem.data() + stem.size() - digits, stem.data() + stem.size(), count);
    const std::string common = stem.substr(0, stem.size() - suffixLength);
    std::vector<std::string> names;
    for (std::uint32_t number = 1; number <= count && count <= mostShards; ++number) {
        names.push_back(fmt::format("{}-{:05}-of-{:05}.gguf", common, number, count));
    }
    if (std::ranges::find(names, name) != names.end()) {
        shards = std::move(names);
        stem = common;
    }
}

std::vector<std::string> ggufModelsAmong(std::vector<std::string> names) {
    std::ranges::sort(names);
    std::set<std::string> seen;
    std::vector<std::string> models;
    for (const std::string& name : names) {
        const std::string file = upperCase(std::filesystem::path(name).filename().string());
        const bool isModel = file.find("MMPROJ") == std::string::npos && !file.starts_with("IMATRIX") &&
                             !file.starts_with('.');
        if (isModel && seen.insert(GgufName(name).shards.front()).second) {
            models.push_back(name);
        }
    }
    return models;
}

std::vector<std::string> ggufModelsIn(const std::filesystem::path& folder) {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        if (std::error_code brokenLink; !entry.is_directory(brokenLink) && isGguf(entry)) {
            names.push_back(entry.path().filename());
        }
    }
    return ggufModelsAmong(std::move(names));
}

} // namespace lamella
