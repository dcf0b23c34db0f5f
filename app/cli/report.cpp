#include "cli/report.h"

#include "base/units.h"
#include "cli/terminal.h"

#include <utility>

namespace lamella::cli {

Options jsonOption() {
    return {{"--json", "", "Print one JSON object and nothing else"}};
}

bool wantsJson(const Arguments& arguments) {
    return arguments.has("--json");
}

std::string jsonText(const Json& value) {
    constexpr bool asciiOnly = true;
    return value.dump(-1, ' ', asciiOnly, Json::error_handler_t::replace);
}

void printJson(const Json& object) {
    print(jsonText(object) + '\n');
}

Json jsonOrNull(std::optional<double> value) {
    return value ? Json(*value) : Json();
}

Json jsonRows(std::span<const float> values, std::size_t columns) {
    Json rows = Json::array();
    for (; !values.empty(); values = values.subspan(columns)) {
        rows.push_back(std::vector(values.begin(), values.first(columns).end()));
    }
    return rows;
}

Fact countFact(std::string key, std::string label, std::uint64_t count) {
    return {std::move(key), count, std::move(label), formatCount(count)};
}

Fact bytesFact(std::string key, std::string label, std::uint64_t bytes) {
    return {std::move(key), bytes, std::move(label), formatBytes(bytes)};
}

void printFacts(const Arguments& arguments, const std::vector<Fact>& facts) {
    Json object;
    std::vector<Row> rows;
    for (const Fact& fact : facts) {
        object[fact.key] = fact.value;
        if (!fact.shown.empty()) {
            rows.push_back({fact.label, fact.shown});
        }
    }
    if (wantsJson(arguments)) {
        printJson(object);
    } else {
        printTable("<<", rows);
    }
}

} // namespace lamella::cli
