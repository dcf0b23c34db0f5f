#include "fuzz/targets/mutator.h"

#include "base/json_depth.h"

#include <nlohmann/json.hpp>

#include <sstream>

namespace lamella::fuzz {
namespace {

using nlohmann::json;

struct JsonNode {
    json* value;
    std::string key;
};

void listNodes(json& value, const std::string& key, std::vector<JsonNode>& nodes) {
    nodes.push_back({&value, key});
    if (value.is_structured()) {
        for (auto inner = value.begin(); inner != value.end(); ++inner) {
            listNodes(*inner, value.is_object() ? inner.key() : "", nodes);
        }
    }
}

std::vector<JsonNode> nodesOf(json& document) {
    std::vector<JsonNode> nodes;
    listNodes(document, "", nodes);
    return nodes;
}

json parsedOrNull(std::string_view text) {
    json document = nestsTooDeeply(text) ? json() : json::parse(text, nullptr, false);
    return document.is_structured() ? std::move(document) : json();
}

} // namespace

Mutator::Mutator(const Target& target) : target_(target) {
    using namespace std::string_literals;
    words_ = {"",        " ",  "\n", "\t", "\r\n",   "\0"s,  "é",
              "e\u0301", "漢", "😀",  "▁",  "\u2028", "\xff", "\xe6\xbc"};
    std::istringstream words{std::string(target.words)};
    for (std::string word; words >> word;) {
        words_.push_back(word);
    }
}

std::string Mutator::mutate(std::string_view input, std::uint32_t seed) {
    std::seed_seq sequence{seed};
    random_.seed(sequence);
    Parts parts = Parts::of(input);
    const Parts& donors = oneOf(target_.seeds);
    parts.resize(std::max(parts.size(), donors.size()));
    // A long part has more to change, but an empty one needs its turn too.
    std::size_t index = below(parts.size());
    for (int redraws = 0; redraws < 2; ++redraws) {
        const std::size_t other = below(parts.size());
        index = parts[other].size() > parts[index].size() ? other : index;
    }
    if (json document = below(8) == 0 ? json() : parsedOrNull(parts[index]); !document.is_null()) {
        changeJson(document, donors(index));
        parts[index] = document.dump(-1, ' ', false, json::error_handler_t::replace);
    } else if (below(24) == 0) {
        parts[index] = donors(index);
    } else {
        changeBytes(parts[index], donors(index));
    }
    return parts.joined();
}

void Mutator::changeBytes(std::string& bytes, std::string_view donor) {
    const std::size_t at = below(bytes.size() + 1);
    const std::size_t length = 1 + below(below(2) == 0 ? 4 : 40);
    switch (below(7)) {
    case 0:
        bytes.erase(at, below(16) == 0 ? bytes.size() : length);
        break;
    case 1:
        bytes.replace(at, 1, 1, static_cast<char>(oneOf(std::array{0, 1, 0x7f, 0x80, 0xff})));
        break;
    case 2:
        bytes.replace(at, 1, 1, static_cast<char>(below(256)));
        break;
    case 3:
        bytes.insert(at, donor.substr(below(donor.size() + 1), length));
        break;
    case 4: {
        const std::string stretch = bytes.substr(at, length);
        for (std::size_t copies = below(8) == 0 ? 300 : 1; copies > 0; --copies) {
            bytes.insert(at, stretch);
        }
        break;
    }
    case 5: {
        const std::size_t begin = bytes.find_last_of(" |(,", at) + 1;
        bytes.replace(begin, bytes.find_first_of(" |(),", begin) - begin, oneOf(words_));
        break;
    }
    default:
        bytes.insert(at, oneOf(words_));
    }
}

json Mutator::plainValue(const json& old, std::string_view donor) {
    static const json edges =
        json::parse(R"([0, 1, 2, 3, 7, 32, 255, 1024, 65536, 4194303, 16777216, 2147483648,
        4294967295, 4294967296, 9223372036854775807, 18446744073709551615, -1, -9223372036854775808, 0.5, -0.0,
        1e-45, 1e30, 1e39, 1e300, -1e300, null, true, false, "", [], {}])");
    if (old.is_boolean() && below(4) != 0) {
        return !old.get<bool>();
    }
    if (old.is_number_unsigned() && below(2) == 0) {
        const auto number = old.get<std::uint64_t>();
        return oneOf(std::array{number + 1, number - 1, number * 2, number / 2});
    }
    if (old.is_string() && below(2) == 0) {
        std::string text = old;
        changeBytes(text, donor);
        return text;
    }
    return below(4) < (old.is_string() ? 3U : 1U) ? json(oneOf(words_)) : oneOf(edges);
}

void Mutator::changeJson(json& document, std::string_view donor) {
    const std::vector<JsonNode> nodes = nodesOf(document);
    json& value = *oneOf(nodes).value;
    if (!value.is_structured() && below(6) != 0) {
        value = plainValue(value, donor);
        return;
    }
    json donated = below(2) == 0 ? parsedOrNull(donor) : json();
    const JsonNode source = oneOf(donated.is_null() ? nodes : nodesOf(donated));
    json fresh = below(2) == 0 ? *source.value : plainValue({}, donor);
    if (!value.is_structured() || below(6) == 0) {
        value = std::move(fresh);
    } else if (!value.empty() && below(3) == 0) {
        value.erase(std::next(value.begin(), static_cast<std::ptrdiff_t>(below(value.size()))));
    } else if (value.is_object()) {
        value[below(2) == 0 ? source.key : oneOf(words_)] = std::move(fresh);
    } else {
        const auto at = static_cast<std::ptrdiff_t>(below(value.size() + 1));
        value.insert(value.begin() + at, value.empty() || below(3) == 0 ? fresh : json(oneOf(value)));
    }
}

} // namespace lamella::fuzz
