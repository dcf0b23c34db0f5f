#include "text/formats/gguf_vocabulary.h"

#include "base/wording.h"
#include "text/formats/families.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace lamella {
namespace {

void requireConsistent(const Vocabulary& vocabulary) {
    const std::size_t size = vocabulary.tokens.size();
    if (size > largestTokenId) {
        refuseTokenizerPart(fmt::format("more than {} tokens", largestTokenId));
    }
    if (!vocabulary.types.empty() && vocabulary.types.size() != size) {
        refuseDamagedTokenizer(
            fmt::format("it has {} tokens but {} token types", size, vocabulary.types.size()));
    }
    if (vocabulary.model == "llama" && vocabulary.scores.size() != size) {
        refuseDamagedTokenizer(fmt::format("it has {} tokens but {} scores", size, vocabulary.scores.size()));
    }
}

/// Early converters left some special tokens as normal ones, or wrote no types.
TokenType typeOf(const Vocabulary& vocabulary, TokenId id) {
    const TokenType type = vocabulary.types.empty() ? TokenType::normal : vocabulary.types[id];
    const std::string_view token = vocabulary.tokens[id];
    const bool named = id == vocabulary.bos || id == vocabulary.eos || id == vocabulary.unknown;
    const bool looksSpecial =
        token.size() > 2 && token.starts_with('<') && token.ends_with('>') &&
        (named || (token.size() > 4 && token.starts_with("<|") && token.ends_with("|>")));
    return looksSpecial && (type == TokenType::normal || type == TokenType::userDefined) ? TokenType::control
                                                                                         : type;
}

void copyMerges(const Vocabulary& vocabulary, SpelledVocabulary& spelled) {
    if (vocabulary.merges.empty()) {
        throw TokenizerFault(
            Core::tr("has a BPE vocabulary but no merges, so it was converted wrongly."),
            Core::tr("Convert the model again with a newer llama.cpp, or get another GGUF of it."));
    }
    for (const std::string_view merge : vocabulary.merges) {
        const std::size_t space = merge.find(' ', 1);
        if (space == std::string_view::npos) {
            refuseDamagedTokenizer("a merge is not a pair of tokens");
        }
        spelled.merges.add(merge.substr(0, space));
        spelled.merges.add(merge.substr(space + 1));
    }
}

DummySpace dummySpaceOf(const Vocabulary& vocabulary) {
    if (vocabulary.addSpacePrefix == false) {
        return DummySpace::Nowhere;
    }
    // GGUF does not record `legacy`. Where [INST] is one token, Mistral's template writes the space after it.
    return std::ranges::count(vocabulary.tokens, "[INST]") > 0 ? DummySpace::FirstOnly
                                                               : DummySpace::EveryStretch;
}

} // namespace

void describeTokens(const Vocabulary& vocabulary, nlohmann::json& document, SpelledVocabulary& spelled) {
    requireConsistent(vocabulary);
    const bool sentencePiece = vocabulary.model == "llama";
    for (TokenId id = 0; id < vocabulary.tokens.size(); ++id) {
        const std::string_view token = vocabulary.tokens[id];
        const TokenType type = typeOf(vocabulary, id);
        spelled.names.add(token);
        spelled.ids.push_back(id);
        if (sentencePiece) {
            spelled.scores.push_back(type == TokenType::normal ? vocabulary.scores[id] : neverMerged);
        }
        if (type == TokenType::control || type == TokenType::unknown) {
            describeAddedToken(document, id, token, true);
        } else if (type == TokenType::userDefined) {
            describeAddedToken(document, id, sentencePiece ? withPlainSpaces(token) : token, false);
        }
    }
}

nlohmann::json describeGgufVocabulary(const Vocabulary& vocabulary, const std::string& preTokenizerOverride,
                                      SpelledVocabulary& spelled) {
    nlohmann::json document;
    bool addsBos = true;
    if (vocabulary.model == "llama") {
        if (!preTokenizerOverride.empty()) {
            throw TokenizerFault(Core::tr("has a SentencePiece tokenizer, which takes no pre-tokenizer."),
                                 Core::tr("Leave out --pre-tokenizer."));
        }
        document = describeSentencePiece(dummySpaceOf(vocabulary));
    } else if (vocabulary.model == "gpt2") {
        const std::string_view name = preTokenizerOverride.empty() ? vocabulary.pre : preTokenizerOverride;
        const bool unnamed = name.empty() || name == "default";
        const ByteLevelFamily& family =
            unnamed ? recogniseByteLevelFamily(vocabulary.tokens) : byteLevelFamily(name);
        document = describeByteLevel(family);
        addsBos = family.addsBos;
        copyMerges(vocabulary, spelled);
    } else {
        refuseTokenizerPart(fmt::format("the tokenizer model \"{}\"", vocabulary.model));
    }
    if (vocabulary.addEos == true) {
        refuseTokenizerPart("an EOS after every text (tokenizer.ggml.add_eos_token)");
    }
    describeTokens(vocabulary, document, spelled);
    if (vocabulary.bos && vocabulary.addBos.value_or(addsBos)) {
        describeLeadingToken(document, *vocabulary.bos);
    }
    return document;
}

} // namespace lamella
