#include "text/bpe/pipeline.h"

#include "base/wording.h"
#include "text/unicode.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lamella {
namespace {

void requirePlainBpe(const nlohmann::json& model) {
    if (const std::string type = model.value("type", "BPE"); type != "BPE") {
        refuseTokenizerPart(fmt::format("a {} model", type));
    }
    for (const char* option : {"dropout", "continuing_subword_prefix", "end_of_word_suffix"}) {
        const nlohmann::json& value = optionalField(model, option);
        if (value.is_string() ? !value.get<std::string>().empty() : !value.is_null() && value != 0) {
            refuseTokenizerPart(fmt::format("the BPE option {}", option));
        }
    }
}

Spelling spellingAfter(const Normalizer& normalizer, const PreTokenizer& preTokenizer) {
    const std::string& lastStep = preTokenizer.lastStep();
    if (normalizer.marksSpaces() && (lastStep == "ByteLevel" || preTokenizer.splitsWords())) {
        refuseTokenizerPart("a pre-tokenizer after the normalizer Replace");
    }
    if (!normalizer.marksSpaces() && lastStep.empty()) {
        refuseTokenizerPart("BPE without ByteLevel, Metaspace or a normalizer that marks spaces");
    }
    return lastStep == "ByteLevel" ? Spelling::Gpt2 : Spelling::SentencePiece;
}

/// Pieces are bytes already, so the dummy space is all that is left for a decoder to deal with.
void readDecoder(const nlohmann::json& decoder, TokenizerPipeline& pipeline) {
    if (decoder.is_null()) {
        return;
    }
    const std::string type = decoder.at("type");
    const bool sentencePiece = pipeline.model.isSentencePiece();
    const bool unmarks = type == "Replace" && decoder.at("content") == " " &&
                         decoder.at("pattern").value("String", "") == spaceMark;
    if (type == "Sequence") {
        for (const auto& inner : decoder.at("decoders")) {
            readDecoder(inner, pipeline);
        }
    } else if (sentencePiece && type == "Metaspace") {
        pipeline.stripsLeadingSpace =
            decoder.value("add_prefix_space", true) && optionalField(decoder, "prepend_scheme") != "never";
    } else if (type == "Strip" && decoder.at("content") == " " && decoder.at("start") <= 1 &&
               decoder.at("stop") == 0 && sentencePiece) {
        pipeline.stripsLeadingSpace = decoder.at("start") == 1;
    } else if (sentencePiece ? !unmarks && type != "ByteFallback" && type != "Fuse" : type != "ByteLevel") {
        refuseTokenizerPart("the decoder " + type);
    }
}

std::vector<AddedToken> readAddedTokens(const nlohmann::json& entries) {
    std::vector<AddedToken> tokens;
    for (const auto& entry : entries) {
        const bool special = entry.value("special", false);
        tokens.push_back({.content = entry.at("content"),
                          .id = readTokenId(entry.at("id")),
                          .special = special,
                          .singleWord = entry.value("single_word", false),
                          .stripLeft = entry.value("lstrip", false),
                          .stripRight = entry.value("rstrip", false),
                          .normalized = entry.value("normalized", !special)});
        if (findInvalidUtf8(tokens.back().content)) {
            refuseDamagedTokenizer(fmt::format("the added token {} is not UTF-8", tokens.back().id));
        }
    }
    return tokens;
}

void indexAddedTokens(std::vector<AddedToken> tokens, TokenizerPipeline& pipeline) {
    std::vector<AddedToken> raw;
    std::vector<AddedToken> normalized;
    for (AddedToken& token : tokens) {
        AddedToken& shown = pipeline.added[token.id] = token;
        if (pipeline.model.isSentencePiece()) {
            shown.content = withPlainSpaces(token.content);
        }
        if (token.normalized) {
            token.content = pipeline.normalizer.apply(token.content).text;
        }
        (token.normalized ? normalized : raw).push_back(std::move(token));
    }
    pipeline.rawTokens = AddedTokenMatcher(std::move(raw));
    pipeline.normalizedTokens = AddedTokenMatcher(std::move(normalized));
}

BpeModel::Options readModelOptions(const nlohmann::json& model, Spelling spelling,
                                   const std::vector<AddedToken>& added) {
    const bool sentencePiece = spelling == Spelling::SentencePiece;
    BpeModel::Options options{.spelling = spelling,
                              .byteFallback = sentencePiece && optionalField(model, "byte_fallback") == true,
                              .ignoreMerges = optionalField(model, "ignore_merges") == true};
    if (sentencePiece && options.ignoreMerges) {
        refuseTokenizerPart("ignore_merges with SentencePiece");
    }
    for (const AddedToken& token : added) {
        if (token.isMarkup()) {
            options.reserved.push_back(token.id);
        }
    }
    std::ranges::sort(options.reserved);
    return options;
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

TokenizerPipeline buildPipeline(const nlohmann::json& document, const SpelledVocabulary& vocabulary) {
    const nlohmann::json& model = document.at("model");
    requirePlainBpe(model);
    const Normalizer normalizer(optionalField(document, "normalizer"));
    PreTokenizer preTokenizer(optionalField(document, "pre_tokenizer"));
    const Spelling spelling = vocabulary.spelling.value_or(spellingAfter(normalizer, preTokenizer));
    std::vector<AddedToken> added = readAddedTokens(optionalField(document, "added_tokens"));
    TokenizerPipeline pipeline{.normalizer = normalizer,
                               .preTokenizer = std::move(preTokenizer),
                               .model = BpeModel(vocabulary, readModelOptions(model, spelling, added))};
    readDecoder(optionalField(document, "decoder"), pipeline);
    indexAddedTokens(std::move(added), pipeline);
    readLeadingToken(optionalField(document, "post_processor"), pipeline.leadingToken);
    if (const auto bos = pipeline.leadingToken;
        bos && !pipeline.added.contains(*bos) && *bos >= pipeline.model.pieces().size()) {
        refuseDamagedTokenizer(fmt::format("its BOS, {}, is not in its vocabulary", *bos));
    }
    return pipeline;
}

} // namespace

TokenizerPipeline buildTokenizerPipeline(const std::filesystem::path& file,
                                         const DescribeTokenizer& describe) {
    try {
        SpelledVocabulary vocabulary;
        const nlohmann::json document = describe(vocabulary);
        return buildPipeline(document, vocabulary);
    } catch (const TokenizerFault& fault) {
        throw Error(file, fault.what(), {});
    } catch (const nlohmann::json::exception& error) {
        throw Error(file, Core::tr("does not describe a tokenizer ({}).", error.what()),
                    Core::tr("Download it again."));
    }
}

} // namespace lamella
