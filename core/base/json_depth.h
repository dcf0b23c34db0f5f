#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace lamella {

inline constexpr int deepestJson = 64;

struct JsonExtent {
    /// Counted no further than one past `deepestJson`.
    int depth = 0;
    /// In any one object.
    std::size_t mostKeys = 0;
};

constexpr JsonExtent extentOfJson(std::string_view json) {
    JsonExtent extent;
    std::array<std::size_t, deepestJson + 2> keys{};
    int depth = 0;
    bool inString = false;
    for (std::size_t at = 0; at < json.size() && depth <= deepestJson; ++at) {
        const char byte = json[at];
        if (byte == '"') {
            inString = !inString;
        } else if (inString) {
            at += byte == '\\' ? 1 : 0;
        } else if (byte == '[' || byte == '{') {
            keys.at(++depth) = 0;
            extent.depth = std::max(extent.depth, depth);
        } else if (byte == ':') {
            extent.mostKeys = std::max(extent.mostKeys, ++keys.at(depth));
        } else if ((byte == ']' || byte == '}') && depth > 0) {
            --depth;
        }
    }
    return extent;
}

/// Ask this of any JSON before parsing it: copying or comparing a value recurses.
constexpr bool nestsTooDeeply(std::string_view json) {
    return extentOfJson(json).depth > deepestJson;
}

} // namespace lamella
