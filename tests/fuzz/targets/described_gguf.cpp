#include "fuzz/targets/described_gguf.h"

#include "base/json_depth.h"
#include "bench/gguf_header.h"
#include "io/gguf/type_names.h"

#include <nlohmann/json.hpp>

#include <numeric>

namespace lamella::fuzz {
namespace {

using nlohmann::json;

/// So that a description, which is UTF-8, can ask for text that is not.
std::string withStrayBytes(std::string text) {
    std::ranges::replace(text, '\x7f', '\xe6');
    return text;
}

template <class Number>
Number numberIn(const json& value) {
    return value.is_number_integer() || (value.is_number() && std::is_floating_point_v<Number>)
               ? value.get<Number>()
               : 0;
}

template <class Item, class Read>
std::vector<Item> listOf(const json& list, const Read& read) {
    std::vector<Item> items;
    for (const json& item : list) {
        items.push_back(read(item));
    }
    return items;
}

void setKey(GgufHeader& header, const std::string& key, const json& value) {
    const auto text = [](const json& item) { return item.is_string() ? withStrayBytes(item) : ""; };
    const json& first = value.is_array() && !value.empty() ? value.front() : value;
    if (value.is_boolean()) {
        header.setFlag(key, value);
    } else if (first.is_string()) {
        value.is_array() ? header.set(key, listOf<std::string>(value, text)) : header.set(key, text(value));
    } else if (first.is_number_float()) {
        value.is_array() ? header.set(key, listOf<float>(value, numberIn<float>))
                         : header.set(key, numberIn<float>(value));
    } else if (!value.is_null()) {
        value.is_array() ? header.set(key, listOf<std::int32_t>(value, numberIn<std::int32_t>))
                         : header.set(key, numberIn<std::uint32_t>(value));
    }
}

void addTensor(GgufHeader& header, const std::string& name, const json& numbers) {
    auto shape = listOf<std::uint64_t>(numbers, numberIn<std::uint64_t>);
    if (shape.empty()) {
        return;
    }
    const auto type = static_cast<std::uint32_t>(shape.front());
    shape.erase(shape.begin());
    const auto values = std::accumulate(shape.begin(), shape.end(), std::uint64_t{1}, std::multiplies());
    header.add(name, shape, type, bytesOf(parseDType(ggufTensorType(type)).value_or(DType::F32), values));
}

} // namespace

std::string ggufFrom(std::string_view part) {
    constexpr std::uint64_t mostDataBytes = 1U << 16U;
    json description = nestsTooDeeply(part) ? json() : json::parse(part, nullptr, false);
    if (!description.is_object()) {
        return std::string(part);
    }
    GgufHeader header;
    for (const auto& key : description["keys"].items()) {
        setKey(header, withStrayBytes(key.key()), key.value());
    }
    for (const auto& tensor : description["tensors"].items()) {
        addTensor(header, withStrayBytes(tensor.key()), tensor.value());
    }
    return header.bytes().append(std::min(header.dataBytes(), mostDataBytes), '\x3c');
}

json sentencePieceKeys() {
    return json::parse(R"({"tokenizer.ggml.model": "llama",
        "tokenizer.ggml.tokens": ["<unk>", "<s>", "</s>", "▁", "a", "h", "t", "▁a", "at", "<0x0A>", "[INST]"],
        "tokenizer.ggml.token_type": [2, 3, 3, 1, 1, 1, 1, 1, 1, 6, 4],
        "tokenizer.ggml.scores": [0.0, 0.0, 0.0, -5.0, -4.0, -4.0, -3.0, -2.0, -1.0, 0.0, 0.0],
        "tokenizer.ggml.bos_token_id": 1, "tokenizer.ggml.eos_token_id": 2,
        "tokenizer.ggml.add_space_prefix": true})");
}

json byteLevelKeys() {
    return json::parse(R"({"tokenizer.ggml.model": "gpt2", "tokenizer.ggml.pre": "qwen2",
        "tokenizer.ggml.tokens": ["<|endoftext|>", "<|im_start|>", "Ġ", "a", "h", "t", "Ċ", "Ġh", "at", "Ã", "©"],
        "tokenizer.ggml.merges": ["Ġ h", "a t"],
        "tokenizer.ggml.bos_token_id": 1, "tokenizer.ggml.eos_token_id": 0,
        "tokenizer.ggml.add_bos_token": true})");
}

} // namespace lamella::fuzz
