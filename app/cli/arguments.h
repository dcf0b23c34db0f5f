#pragma once

#include "base/error.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lamella::cli {

/// The command line itself is wrong, whatever the files hold. The exit code is 2.
class UsageError : public Error {
public:
    using Error::Error;
};

/// Of strings, or of values that have a `nameOf`.
template <class Choices>
std::vector<std::string> namesOf(const Choices& choices) {
    std::vector<std::string> names;
    names.reserve(choices.size());
    for (const auto& choice : choices) {
        if constexpr (std::is_enum_v<typename Choices::value_type>) {
            names.emplace_back(nameOf(choice));
        } else {
            names.push_back(choice);
        }
    }
    return names;
}

/// What was typed for each option. A reader is empty for an option that was left out, and throws a UsageError
/// for a value that it cannot take.
struct Arguments {
    std::map<std::string, std::vector<std::string>> values;

    bool has(const std::string& name) const { return values.contains(name); }
    std::vector<std::string> all(const std::string& name) const;
    std::optional<std::string> text(const std::string& name) const;
    std::optional<std::uint64_t> wideCount(const std::string& name, std::uint64_t least = 0,
                                           std::uint64_t most = UINT64_MAX) const;
    std::optional<std::uint32_t> count(const std::string& name, std::uint32_t least = 0,
                                       std::uint32_t most = UINT32_MAX) const;
    std::optional<float> number(const std::string& name) const;
    /// One of `choices`, by its name in either case.
    template <class Choices>
    auto choice(const std::string& name, const Choices& choices) const {
        const auto index = indexAmong(name, namesOf(choices));
        return index ? std::optional(choices[*index]) : std::nullopt;
    }
    std::optional<std::size_t> indexAmong(const std::string& name,
                                          const std::vector<std::string>& names) const;
};

/// As in "f32, f16 or bf16".
std::string alternatives(const std::vector<std::string>& names);

/// What stands between the commas, empty fields included.
std::vector<std::string> fieldsOf(const std::string& list);

[[noreturn]] void refuseValue(std::string_view name, std::string_view value, std::string_view expected);

/// Throws an Error unless `index` is below `count`. `noun` is what is counted, in the singular.
void requireIndex(std::string_view noun, std::uint64_t index, std::uint64_t count);

} // namespace lamella::cli
