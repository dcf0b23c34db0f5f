#include "cli/arguments.h"

#include "base/letter_case.h"
#include "base/units.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <sstream>

namespace lamella::cli {

std::string alternatives(const std::vector<std::string>& names) {
    return fmt::format("{} or {}", fmt::join(names.begin(), names.end() - 1, ", "), names.back());
}

std::vector<std::string> fieldsOf(const std::string& list) {
    std::vector<std::string> fields;
    std::istringstream stream(list + ',');
    for (std::string field; std::getline(stream, field, ',');) {
        fields.push_back(field);
    }
    return fields;
}

void refuseValue(std::string_view name, std::string_view value, std::string_view expected) {
    throw UsageError(fmt::format("{} takes {}, not '{}'.", name, expected, value));
}

void requireIndex(std::string_view noun, std::uint64_t index, std::uint64_t count) {
    if (index >= count) {
        throw Error(fmt::format("There is no {} {}.", noun, index),
                    fmt::format("Choose one from 0 to {}.", count - 1));
    }
}

std::vector<std::string> Arguments::all(const std::string& name) const {
    return has(name) ? values.at(name) : std::vector<std::string>{};
}

std::optional<std::string> Arguments::text(const std::string& name) const {
    return has(name) ? std::optional(values.at(name).back()) : std::nullopt;
}

std::optional<std::uint64_t> Arguments::wideCount(const std::string& name, std::uint64_t least,
                                                  std::uint64_t most) const {
    const auto typed = text(name);
    if (!typed) {
        return std::nullopt;
    }
    const auto value = parseCount(*typed);
    if (!value || *value < least || *value > most) {
        refuseValue(name, *typed,
                    fmt::format("a whole number from {} to {}", formatCount(least), formatCount(most)));
    }
    return value;
}

std::optional<std::uint32_t> Arguments::count(const std::string& name, std::uint32_t least,
                                              std::uint32_t most) const {
    return std::optional<std::uint32_t>(wideCount(name, least, most));
}

std::optional<float> Arguments::number(const std::string& name) const {
    const auto typed = text(name);
    if (!typed) {
        return std::nullopt;
    }
    float value = 0;
    const char* end = typed->data() + typed->size();
    const auto result = std::from_chars(typed->data(), end, value);
    if (result.ec != std::errc{} || result.ptr != end || !std::isfinite(value)) {
        refuseValue(name, *typed, "a number such as 0.8");
    }
    return value;
}

std::optional<std::size_t> Arguments::indexAmong(const std::string& name,
                                                 const std::vector<std::string>& names) const {
    const auto typed = text(name);
    if (!typed) {
        return std::nullopt;
    }
    const auto found = std::ranges::find(names, lowerCase(*typed));
    if (found == names.end()) {
        refuseValue(name, *typed, alternatives(names));
    }
    return found - names.begin();
}

} // namespace lamella::cli
