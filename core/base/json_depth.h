#pragma once

#include <string_view>

namespace lamella {

inline constexpr int deepestJson = 64;

/// Ask this of any JSON before parsing it: copying or comparing a value recurses.
constexpr bool nestsTooDeeply(std::string_view json) {
    int depth = 0;
    bool inString = false;
    for (std::size_t at = 0; at < json.size() && depth <= deepestJson; ++at) {
        const char byte = json[at];
        if (byte == '"') {
            inString = !inString;
        } else if (inString) {
            at += byte == '\\' ? 1 : 0;
        } else {
            depth += byte == '[' || byte == '{' ? 1 : byte == ']' || byte == '}' ? -1 : 0;
        }
    }
    return depth > deepestJson;
}

} // namespace lamella
