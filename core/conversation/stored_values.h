#pragma once

#include "base/json_depth.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <charconv>
#include <cmath>
#include <optional>
#include <stdexcept>

// Plain values in stored JSON. The header is heavy: include it from sources only.
namespace lamella {

inline void expectSound(bool holds, std::string_view fault) {
    if (!holds) {
        throw std::runtime_error(std::string(fault));
    }
}

/// Of `expectSound`'s exception or nlohmann's, without the latter's code.
inline std::string_view faultIn(const std::exception& error) {
    std::string_view reason = error.what();
    reason.remove_prefix(reason.starts_with('[') ? reason.find(']') + 2 : 0);
    return reason.substr(0, 200);
}

inline nlohmann::ordered_json parseStored(std::string_view bytes) {
    // An object that keeps its order takes the square of its keys to read.
    constexpr std::size_t mostKeys = 1024;
    const JsonExtent extent = extentOfJson(bytes);
    expectSound(extent.depth <= deepestJson, "it is nested too deeply");
    expectSound(extent.mostKeys <= mostKeys, fmt::format("an object has more than {} fields", mostKeys));
    return nlohmann::ordered_json::parse(bytes);
}

/// nlohmann would turn -1 and 1.5 into counts.
inline std::uint32_t countIn(const nlohmann::ordered_json& value) {
    expectSound(value.is_number_unsigned() && value.get<std::uint64_t>() <= UINT32_MAX,
                "a count or a token id is not a whole number in range");
    return value.get<std::uint32_t>();
}

/// One that overflowed would be saved as null, and the file would not open again.
inline float floatIn(const nlohmann::ordered_json& value) {
    expectSound(value.is_number() && std::isfinite(value.get<float>()), "a value is not a number in range");
    return value.get<float>();
}

inline std::optional<std::uint32_t> optionalCount(const nlohmann::ordered_json& object, const char* key) {
    return object.contains(key) && !object[key].is_null() ? std::optional(countIn(object[key]))
                                                          : std::nullopt;
}

/// The double that prints as the float does: 0.7, not 0.699999988079071.
inline double shortestDouble(float value) {
    const std::string digits = fmt::format("{}", value);
    double wide = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), wide);
    return wide;
}

} // namespace lamella
