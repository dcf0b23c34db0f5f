#include "text/bpe/pipeline.h"

#include <nlohmann/json.hpp>

namespace lamella {
namespace {

void requireByteLevelBpe(const nlohmann::json& document) {
    const nlohmann::json& model = document.at("model");
    if (const std::string type = model.value("type", "BPE"); type != "BPE") {
        refuseTokenizerPart(fmt::format("a {} model", type));
    }
    if (optionalField(model, "byte_fallback") == true) {
        refuseTokenizerPart("SentencePiece-style BPE (byte_fallback)");
    }
    for (const char* option : {"dropout", "continuing_subword_prefix", "end_of_word_suffix"}) {
        const nlohmann::json& value = optionalField(model, option);
        if (value.is_string() ? !value.get<std::string>().empty() : !value.is_null() && value != 0) {
            refuseTokenizerPart(fmt::format("the BPE option {}", option));
        }
    }
}

void requireByteLevelDecoder(const nlohmann::json& decoder) {
    const std::string type = decoder.is_null() ? "ByteLevel" : decoder.at("type");
    if (type == "Sequence") {
        for (const auto& inner : decoder.at("decoders")) {
            requireByteLevelDecoder(inner);
        }
    } else if (type != "ByteLevel") {
        refuseTokenizerPart("the decoder " + type);
    }
}

TokenId readTokenId(const nlohmann::json& id) {
    if (!id.is_number_unsigned() || id > largestTokenId) {
        refuseDamagedTokenizer(fmt::format("{} is not a token id from 0 to {}", id.dump(), largestTokenId));
    }
    return id;
}

void readAddedTokens(const nlohmann::json& entries, TokenizerPipeline& pipeline) {
    std::vector<AddedToken> raw;
    std::vector<AddedToken> normalized;
    for (const auto& entry : entries) {
        AddedToken token{.content = entry.at("content"),
                         .id = readTokenId(entry.at("id")),
                         .special = entry.value("special", false),
                         .singleWord = entry.value("single_word", false),
                         .stripLeft = entry.value("lstrip", false),
                         .stripRight = entry.value("rstrip", false)};
        pipeline.added[token.id] = token;
        if (entry.value("normalized", !token.special)) {
            token.content = pipeline.normalizer.apply(token.content).text;
            normalized.push_back(token);
        } else {
            raw.push_back(token);
        }
    }
    pipeline.rawTokens = AddedTokenMatcher(std::move(raw));
    pipeline.normalizedTokens = AddedTokenMatcher(std::move(normalized));
}

/// The post-processor alone decides: beside a `tokenizer.json`, transformers ignores `add_bos_token`.
void readLeadingToken(const nlohmann::json& processor, std::optional<TokenId>& leading) {
    const std::string type = processor.is_null() ? "ByteLevel" : processor.at("type");
    if (type == "Sequence") {
        for (const auto& inner : processor.at("processors")) {
            readLeadingToken(inner, leading);
        }
    } else if (type == "TemplateProcessing") {
        bool afterText = false;
        for (const auto& part : processor.at("single")) {
            if (part.contains("Sequence")) {
                afterText = true;
                continue;
            }
            const std::string name = part.at("SpecialToken").at("id");
            const nlohmann::json& ids = processor.at("special_tokens").at(name).at("ids");
            if (afterText || leading || ids.size() != 1) {
                refuseTokenizerPart(fmt::format("a post-processor that adds {} other than as one BOS", name));
            }
            leading = readTokenId(ids.at(0));
        }
    } else if (type != "ByteLevel") {
        refuseTokenizerPart("the post-processor " + type);
    }
}

TokenizerPipeline buildPipeline(const std::filesystem::path& file) {
    SpelledVocabulary vocabulary;
    const nlohmann::json document = readTokenizerFile(file, vocabulary);
    requireByteLevelBpe(document);
    TokenizerPipeline pipeline{
        .normalizer = Normalizer(optionalField(document, "normalizer")),
        .preTokenizer = PreTokenizer(optionalField(document, "pre_tokenizer")),
        .model = ByteLevelBpe(vocabulary, optionalField(document.at("model"), "ignore_merges") == true)};
    requireByteLevelDecoder(optionalField(document, "decoder"));
    readAddedTokens(optionalField(document, "added_tokens"), pipeline);
    readLeadingToken(optionalField(document, "post_processor"), pipeline.leadingToken);
    return pipeline;
}

} // namespace

TokenizerPipeline readTokenizerPipeline(const std::filesystem::path& file) {
    try {
        return buildPipeline(file);
    } catch (const TokenizerFault& fault) {
        throw Error(file, fault.what(), {});
    } catch (const nlohmann::json::exception& error) {
        throw Error(file, fmt::format("does not describe a tokenizer ({}).", error.what()),
                    "Download it again.");
    }
}

} // namespace lamella
