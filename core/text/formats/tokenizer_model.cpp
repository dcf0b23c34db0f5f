#include "text/formats/tokenizer_model.h"

#include "base/files.h"
#include "base/wording.h"
#include "text/formats/families.h"
#include "text/formats/gguf_vocabulary.h"
#include "text/formats/sentencepiece_proto.h"
#include "text/formats/side_files.h"

#include <nlohmann/json.hpp>
#include <openssl/evp.h>

#include <algorithm>
#include <charconv>
#include <sstream>

namespace lamella {
namespace {

std::optional<TokenId> parseTokenId(std::string_view digits) {
    TokenId id = 0;
    const auto result = std::from_chars(digits.data(), digits.data() + digits.size(), id);
    const bool whole = result.ec == std::errc() && result.ptr == digits.data() + digits.size();
    return whole && id <= largestTokenId ? std::optional(id) : std::nullopt;
}

/// Empty if `text` is not base64.
std::string fromBase64(std::string_view text) {
    std::string bytes(text.size(), '\0');
    const int padded =
        EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                        reinterpret_cast<const unsigned char*>(text.data()), static_cast<int>(text.size()));
    bytes.resize(
        static_cast<std::size_t>(std::max<std::ptrdiff_t>(0, padded - std::ranges::count(text, '='))));
    return bytes;
}

/// Each line is a token in base64 and its rank, which is also its id.
nlohmann::json describeTiktoken(std::string_view contents, SpelledVocabulary& spelled) {
    std::istringstream fields{std::string(withoutByteOrderMark(contents))};
    for (std::string token; fields >> token;) {
        std::string rank;
        fields >> rank;
        const std::string bytes = fromBase64(token);
        const auto id = parseTokenId(rank);
        if (bytes.empty() || !id) {
            refuseDamagedTokenizer(
                fmt::format("it is not a SentencePiece model, and its line {} is not a token "
                            "in base64 and a rank",
                            spelled.ids.size() + 1));
        }
        spelled.names.add(bytes);
        spelled.ids.push_back(*id);
        spelled.scores.push_back(-static_cast<float>(*id));
    }
    spelled.spelling = Spelling::Plain;
    return describeByteLevel(byteLevelFamily("llama-bpe"));
}

/// The folder's word on a token replaces the model's own. All are matched in the text as it is typed.
void describeListedTokens(const std::filesystem::path& folder, const nlohmann::json& config,
                          nlohmann::json& document) {
    std::map<nlohmann::json, nlohmann::json> byId;
    for (const auto& token : document["added_tokens"]) {
        byId[token.at("id")] = token;
    }
    const nlohmann::json older = readOptionalJson(folder / "added_tokens.json");
    for (const auto& entry : older.items()) {
        byId.try_emplace(entry.value(), nlohmann::json{{"content", entry.key()}});
    }
    for (const auto& entry : optionalField(config, "added_tokens_decoder").items()) {
        const auto id = parseTokenId(entry.key());
        if (!id) {
            throw Error(folder / "tokenizer_config.json",
                        Core::tr("is damaged: \"{}\" is not a token id.", entry.key()),
                        Core::tr("Download it again."));
        }
        byId[*id] = entry.value();
    }
    document["added_tokens"].clear();
    for (auto& [id, token] : byId) {
        token.update({{"id", id}, {"normalized", false}});
        document["added_tokens"].push_back(token);
    }
}

/// Marks the tokens that the folder names as special, and returns the id of the one it names as BOS.
std::optional<TokenId> applyNamedTokens(const std::map<std::string, std::string>& named,
                                        nlohmann::json& document) {
    std::optional<TokenId> bos;
    for (auto& token : document["added_tokens"]) {
        for (const auto& [name, content] : named) {
            if (token.at("content") == content) {
                token["special"] = true;
                bos = name == "bos_token" ? std::optional(readTokenId(token["id"])) : bos;
            }
        }
    }
    return bos;
}

} // namespace

nlohmann::json readTokenizerModel(const std::filesystem::path& file, SpelledVocabulary& spelled) {
    const std::string contents = readFile(file);
    const std::filesystem::path folder = file.parent_path();
    const nlohmann::json config = readOptionalJson(folder / "tokenizer_config.json");
    nlohmann::json document;
    std::optional<TokenId> ownBos;
    // The tags of the first piece and of its text, with a length between.
    if (contents.size() > 2 && contents[0] == '\n' && contents[2] == '\n') {
        const Vocabulary vocabulary = parseSentencePieceProto(contents);
        const bool spaceless =
            vocabulary.addSpacePrefix == false || optionalField(config, "add_prefix_space") == false;
        document =
            describeSentencePiece(spaceless                                  ? DummySpace::Nowhere
                                  : optionalField(config, "legacy") == false ? DummySpace::FirstOnly
                                                                             : DummySpace::EveryStretch);
        describeTokens(vocabulary, document, spelled);
        ownBos = vocabulary.bos;
    } else {
        document = describeTiktoken(contents, spelled);
    }
    if (optionalField(config, "add_eos_token") == true) {
        refuseTokenizerPart("an EOS after every text (add_eos_token in tokenizer_config.json)");
    }
    describeListedTokens(folder, config, document);
    const std::optional<TokenId> namedBos = applyNamedTokens(readNamedTokens(folder, config), document);
    if (const auto bos = namedBos ? namedBos : ownBos;
        bos && optionalField(config, "add_bos_token") != false) {
        describeLeadingToken(document, *bos);
    }
    return document;
}

} // namespace lamella
