#include "text/formats/families.h"

#include "base/wording.h"
#include "text/bpe/tokenizer_file.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lamella {
namespace {

const std::vector<ByteLevelFamily>& byteLevelFamilies() {
    constexpr std::string_view llama3 = R"((?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3})"
                                        R"(| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+)";
    constexpr std::string_view qwen2 = R"((?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N})"
                                       R"(| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+)";
    constexpr std::string_view tekken =
        R"([^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]*[\p{Ll}\p{Lm}\p{Lo}\p{M}]+)"
        R"(|[^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]+[\p{Ll}\p{Lm}\p{Lo}\p{M}]*)"
        R"(|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+)";
    static const std::vector<ByteLevelFamily> families{
        {.names = {"llama-bpe", "llama3", "llama-v3"},
         .words = llama3,
         .ignoreMerges = true,
         .addsBos = true,
         .landmarks = {{128000, "<|begin_of_text|>"}, {128006, "<|start_header_id|>"}}},
        // What the converter calls a Llama 3 fine-tune whose tokenizer.json lost `ignore_merges`.
        {.names = {"smaug-bpe"}, .words = llama3},
        {.names = {"qwen2", "deepseek-r1-qwen"},
         .words = qwen2,
         .composes = true,
         .landmarks = {{151643, "<|endoftext|>"}, {151644, "<|im_start|>"}}},
        {.names = {"smollm"},
         .splitsDigits = true,
         .landmarks = {{0, "<|endoftext|>"}, {1, "<|im_start|>"}, {3, "<repo_name>"}}},
        {.names = {"gpt-2"}, .landmarks = {{0, "!"}, {50256, "<|endoftext|>"}}},
        {.names = {"tekken"},
         .words = tekken,
         .ignoreMerges = true,
         .addsBos = true,
         .landmarks = {{3, "[INST]"}, {999, "<SPECIAL_999>"}}}};
    return families;
}

std::string familyAdvice() {
    std::string names;
    for (const ByteLevelFamily& family : byteLevelFamilies()) {
        names.append(names.empty() ? "" : ", ").append(family.names.front());
    }
    return Core::tr("If the model splits text as one of these does, name it with --pre-tokenizer: {}.",
                    names);
}

} // namespace

const ByteLevelFamily& byteLevelFamily(std::string_view name) {
    for (const ByteLevelFamily& family : byteLevelFamilies()) {
        if (std::ranges::count(family.names, name) > 0) {
            return family;
        }
    }
    throw TokenizerFault(
        Core::tr("cannot be read with the pre-tokenizer \"{}\", which Lamella does not support.", name),
        familyAdvice());
}

const ByteLevelFamily& recogniseByteLevelFamily(const std::vector<std::string_view>& tokens) {
    const auto holds = [&](const ByteLevelFamily::Landmark& landmark) {
        return landmark.id < tokens.size() && tokens[landmark.id] == landmark.token;
    };
    for (const ByteLevelFamily& family : byteLevelFamilies()) {
        if (!family.landmarks.empty() && std::ranges::all_of(family.landmarks, holds)) {
            return family;
        }
    }
    throw TokenizerFault(
        Core::tr("names no pre-tokenizer, and its vocabulary is not one that Lamella recognises."),
        familyAdvice());
}

nlohmann::json describeByteLevel(const ByteLevelFamily& family) {
    nlohmann::json steps;
    if (family.splitsDigits) {
        steps.push_back({{"type", "Digits"}, {"individual_digits", true}});
    }
    if (!family.words.empty()) {
        steps.push_back(
            {{"type", "Split"}, {"pattern", {{"Regex", family.words}}}, {"behavior", "Isolated"}});
    }
    steps.push_back(
        {{"type", "ByteLevel"}, {"add_prefix_space", false}, {"use_regex", family.words.empty()}});
    nlohmann::json document;
    document["pre_tokenizer"] = {{"type", "Sequence"}, {"pretokenizers", steps}};
    document["model"]["ignore_merges"] = family.ignoreMerges;
    if (family.composes) {
        document["normalizer"]["type"] = "NFC";
    }
    return document;
}

nlohmann::json describeSentencePiece(DummySpace space) {
    const char* scheme = space == DummySpace::Nowhere ? "never" : "first";
    nlohmann::json document;
    document["model"]["byte_fallback"] = true;
    document["decoder"] = {{"type", "Metaspace"}, {"prepend_scheme", scheme}};
    if (space == DummySpace::EveryStretch) {
        document["normalizer"] = {
            {"type", "Sequence"},
            {"normalizers",
             {{{"type", "Prepend"}, {"prepend", spaceMark}},
              {{"type", "Replace"}, {"pattern", {{"String", " "}}}, {"content", spaceMark}}}}};
    } else {
        document["pre_tokenizer"] = {
            {"type", "Metaspace"}, {"replacement", spaceMark}, {"prepend_scheme", scheme}, {"split", false}};
    }
    return document;
}

void describeAddedToken(nlohmann::json& document, TokenId id, std::string_view content, bool special) {
    document["added_tokens"].push_back(
        {{"id", id}, {"content", content}, {"special", special}, {"normalized", false}});
}

void describeLeadingToken(nlohmann::json& document, TokenId id) {
    nlohmann::json& processor = document["post_processor"];
    processor["type"] = "TemplateProcessing";
    processor["single"][0]["SpecialToken"]["id"] = "bos";
    processor["special_tokens"]["bos"]["ids"][0] = id;
}

} // namespace lamella
