#pragma once

#include "base/error.h"
#include "base/wording.h"

#include <nlohmann/json.hpp>

#include <cmath>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>

namespace lamella {

/// The value that was taken for each setting that a file left out.
using Defaulted = std::map<std::string, std::string>;

/// Named values from config.json, a GGUF header or Ollama, checked as they are read. A null is no value.
/// They are read as `std::uint32_t`, `double`, `bool`, `std::string` or `Settings`.
class Settings {
public:
    /// `prefix` goes in front of every key that is asked for.
    explicit Settings(nlohmann::json object, std::string prefix = {});

    bool has(const std::string& key) const { return !raw(key).is_null(); }
    bool isNull(const std::string& key) const { return !has(key) && object_.contains(prefix_ + key); }
    const nlohmann::json& raw(const std::string& key) const;

    template <class T>
    T checked(const nlohmann::json& value, const std::string& key) const {
        const auto require = [&](bool valid, std::string_view expected) {
            if (!valid) {
                throw Error(Core::tr("Its \"{}{}\" is not {}.", prefix_, key, Core::translated(expected)));
            }
        };
        if constexpr (std::is_same_v<T, Settings>) {
            return Settings(value);
        } else if constexpr (std::is_same_v<T, bool>) {
            require(value.is_boolean(), Core::trLater("true or false"));
            return value.get<T>();
        } else if constexpr (std::is_same_v<T, std::string>) {
            require(value.is_string(), Core::trLater("text"));
            return value.get<T>();
        } else {
            const double number = value.is_number() ? value.get<double>() : -1;
            require(number >= 0 && number <= 1e30, Core::trLater("a number of 0 or more"));
            require(std::is_floating_point_v<T> || (number <= UINT32_MAX && number == std::floor(number)),
                    Core::trLater("a whole number from 0 to 4294967295"));
            return static_cast<T>(number);
        }
    }

    template <class T>
    std::optional<T> find(const std::string& key) const {
        return has(key) ? std::optional(checked<T>(raw(key), key)) : std::nullopt;
    }

    template <class T>
    T get(const std::string& key) const {
        if (!has(key)) {
            throw Error(Core::tr("It has no \"{}{}\".", prefix_, key));
        }
        return checked<T>(raw(key), key);
    }

    template <class T>
    T get(const std::string& key, const T& otherwise) const {
        return find<T>(key).value_or(otherwise);
    }

    /// As `get`, for a default that people should be able to see.
    template <class T>
    T assume(const std::string& key, const T& otherwise, Defaulted& defaulted) const {
        if (!has(key)) {
            defaulted[prefix_ + key] = fmt::format("{}", otherwise);
        }
        return get(key, otherwise);
    }

    /// A key with the prefix that nothing has asked for.
    std::optional<std::string> unreadKey() const;

private:
    nlohmann::json object_;
    std::string prefix_;
    mutable std::set<std::string> read_;
};

/// Calls `read`, and adds the file's name to what it throws.
template <class Read>
auto naming(const std::filesystem::path& file, const Read& read) {
    try {
        return read();
    } catch (const Error& error) {
        throw Error(file, Core::tr("cannot be used."), error.what());
    }
}

nlohmann::json readJsonObject(const std::filesystem::path& file);

template <class Read>
auto withSettings(const std::filesystem::path& file, const Read& read) {
    const Settings settings(readJsonObject(file));
    return naming(file, [&] { return read(settings); });
}

Error unsupported(const std::string& what);

} // namespace lamella
