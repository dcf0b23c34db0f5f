#include "fuzz/targets/described_gguf.h"
#include "fuzz/targets/promises.h"

#include <nlohmann/json.hpp>

namespace lamella::fuzz {
namespace {

/// The parts are a text, then these files, then a GGUF file that takes their place.
constexpr std::array tokenizerFileNames{"tokenizer.json", "tokenizer.model", "tokenizer_config.json",
                                        "added_tokens.json", "special_tokens_map.json"};

Tokenizer loadTokenizer(const Parts& parts, const std::filesystem::path& folder) {
    if (const std::string_view gguf = parts(tokenizerFileNames.size() + 1); !gguf.empty()) {
        place(folder / "vocabulary.gguf", ggufFrom(gguf));
        return ModelSource::open(folder / "vocabulary.gguf")->tokenizer();
    }
    for (std::size_t index = 0; index < tokenizerFileNames.size(); ++index) {
        place(folder / tokenizerFileNames.at(index), parts(index + 1));
    }
    attempt([&] { ChatTemplate::load(folder); });
    return Tokenizer::load(folder);
}

void readTokenizer(const Parts& parts, const std::filesystem::path& scratch) {
    const std::string_view text = parts(0);
    attempt([&] {
        const Tokenizer& whole = sampleModel()->tokenizer;
        require(whole.decode(whole.encode(text)) == text, "a vocabulary of all bytes gives a text back");
    });
    checkTokenizer(loadTokenizer(parts, scratch), text);
}

std::string protoField(int number, std::string_view contents) {
    return std::string{static_cast<char>(number << 3 | 2), static_cast<char>(contents.size())}.append(
        contents);
}

std::string sentencePieceProto() {
    const nlohmann::json keys = sentencePieceKeys();
    std::string bytes;
    for (std::size_t id = 0; id < keys["tokenizer.ggml.tokens"].size(); ++id) {
        const float score = keys["tokenizer.ggml.scores"][id];
        bytes +=
            protoField(1, fmt::format("{}\x15{}\x18{:c}",
                                      protoField(1, keys["tokenizer.ggml.tokens"][id].get<std::string>()),
                                      std::string(reinterpret_cast<const char*>(&score), sizeof score),
                                      keys["tokenizer.ggml.token_type"][id].get<int>()));
    }
    return bytes + protoField(2, "\x18\x02\xc8\x02\x01") + protoField(3, {"\x18\x01\x20\x00\x28\x01", 6});
}

constexpr const char* byteLevelJson = R"json({
    "added_tokens": [{"id": 12, "content": "<s>", "special": true, "lstrip": false, "rstrip": true},
                     {"id": 13, "content": "ha", "single_word": true, "normalized": true}],
    "normalizer": {"type": "Sequence", "normalizers": [{"type": "NFC"}]},
    "pre_tokenizer": {"type": "Sequence", "pretokenizers": [{"type": "Digits", "individual_digits": true},
        {"type": "Split", "pattern": {"Regex": " ?\\p{L}+|\\s+(?!\\S)"}, "behavior": "Isolated", "invert": false},
        {"type": "ByteLevel", "add_prefix_space": true, "use_regex": true}]},
    "post_processor": {"type": "Sequence", "processors": [{"type": "TemplateProcessing",
        "single": [{"SpecialToken": {"id": "<s>"}}, {"Sequence": {}}], "special_tokens": {"<s>": {"ids": [12]}}}]},
    "decoder": {"type": "ByteLevel"},
    "model": {"type": "BPE", "ignore_merges": false, "merges": [["Ġ", "h"], "a t"], "vocab": {"Ġ": 0, "a": 1,
        "h": 2, "t": 3, "Ġh": 4, "at": 5, "<": 6, "s": 7, ">": 8, "Ã": 9, "©": 10, "1": 11}}})json";

constexpr const char* markedSpacesJson = R"({
    "added_tokens": [{"id": 0, "content": "<s>", "special": true, "normalized": true}],
    "normalizer": {"type": "Sequence", "normalizers": [{"type": "Prepend", "prepend": "▁"},
        {"type": "Replace", "pattern": {"String": " "}, "content": "▁"}]},
    "pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "first", "split": false},
    "decoder": {"type": "Sequence", "decoders": [{"type": "Replace", "pattern": {"String": "▁"}, "content": " "},
        {"type": "ByteFallback"}, {"type": "Strip", "content": " ", "start": 1, "stop": 0}]},
    "model": {"byte_fallback": true, "merges": ["▁ a", "a t"], "vocab": {"<s>": 0, "▁": 1, "a": 2, "h": 3, "t": 4,
        "▁a": 5, "at": 6, "<0xC3>": 7, "<0xA9>": 8, "漢": 9}}})";

constexpr const char* sideConfig =
    R"({"legacy": false, "add_bos_token": true, "bos_token": {"content": "<s>"},
    "added_tokens_decoder": {"11": {"content": "<x>", "special": true, "lstrip": true}},
    "chat_template": [{"name": "default", "template": "a"}]})";

} // namespace

Target tokenizerTarget() {
    const auto gguf = [](const nlohmann::json& keys) { return nlohmann::json{{"keys", keys}}.dump(); };
    return {"tokenizer",
            readTokenizer,
            {{"a hat 11 ha e\u0301<s>  at", byteLevelJson},
             {"a▁hat é漢 a hat <s> at", markedSpacesJson},
             {"a hat\n at <x> [INST]</s>", "", sentencePieceProto(), sideConfig},
             {"a hat hat<s>", "", "YQ== 0\naA== 1\ndA== 2\nIA== 3\nYXQ= 4\nIGg= 5\n", "{}", R"({"<s>": 6})",
              R"({"bos_token": "<s>"})"},
             {"a hat\n at[INST] </s>", "", "", "", "", "", gguf(sentencePieceKeys())},
             {"a hat hat é hat hat<|im_start|>", "", "", "", "", "", gguf(byteLevelKeys())}},
            "\x7f <s> </s> a at Ġ <0x41> Removed MergedWithPrevious MergedWithNext Contiguous Metaspace "
            "always never "
            "String Regex Fuse dropout lstrip rstrip add_prefix_space add_eos_token llama-bpe smollm gpt-2 "
            "tekken "
            "default tokenizer.ggml.add_eos_token \\K (?= (?<= ) ( | * + ? ^ $ . \\b \\X \\G && {0} (?R) "
            "(*ACCEPT) "
            "(*SKIP) \u1100\u1161\u11a7 \u0323"};
}

} // namespace lamella::fuzz
