#pragma once

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <charconv>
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
    // Copying a value recurses.
    const auto limitDepth = [](int depth, nlohmann::ordered_json::parse_event_t,
                               const nlohmann::ordered_json&) {
        expectSound(depth < 64, "it is nested too deeply");
        return true;
    };
    return nlohmann::ordered_json::parse(bytes, limitDepth);
}

/// nlohmann would turn -1 and 1.5 into counts.
inline std::uint32_t countIn(const nlohmann::ordered_json& value) {
    expectSound(value.is_number_unsigned() && value.get<std::uint64_t>() <= UINT32_MAX,
                "a count or a token id is not a whole number in range");
    return value.get<std::uint32_t>();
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
