#pragma once

#include "cli/command.h"

#include <nlohmann/json.hpp>

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace lamella::cli {

using Json = nlohmann::ordered_json;

Options jsonOption();
bool wantsJson(const Arguments& arguments);
std::string jsonText(const Json& value);
void printJson(const Json& object);

Json jsonOrNull(std::optional<double> value);
/// A list of lists, each of `columns` values.
Json jsonRows(std::span<const float> values, std::size_t columns);

/// One result, for scripts and for people. With no `shown` text it appears only in the JSON.
struct Fact {
    std::string key;
    Json value;
    std::string label;
    std::string shown;
};

Fact countFact(std::string key, std::string label, std::uint64_t count);
Fact bytesFact(std::string key, std::string label, std::uint64_t bytes);

/// As one JSON object with `--json`, otherwise as a table.
void printFacts(const Arguments& arguments, const std::vector<Fact>& facts);

} // namespace lamella::cli
