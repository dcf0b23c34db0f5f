#include "cli/arguments.h"

#include "base/units.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace lamella::cli {

std::string typeChoices(std::span<const DType> types) {
    std::string choices(nameOf(types.front()));
    for (const DType type : types.subspan(1)) {
        choices += fmt::format("{}{}", type == types.back() ? " or " : ", ", nameOf(type));
    }
    return choices;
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

std::optional<DType> Arguments::type(const std::string& name, std::span<const DType> allowed) const {
    const auto typed = text(name);
    const auto type = typed ? parseDType(*typed) : std::nullopt;
    if (typed && std::ranges::find(allowed, type) == allowed.end()) {
        refuseValue(name, *typed, typeChoices(allowed));
    }
    return type;
}

} // namespace lamella::cli
