#include "text/formats/side_files.h"

#include "base/files.h"
#include "text/bpe/tokenizer_file.h"

#include <nlohmann/json.hpp>

namespace lamella {
namespace {

void addNamedTokens(const nlohmann::json& config, std::map<std::string, std::string>& tokens) {
    for (const auto& field : config.items()) {
        const nlohmann::json& token =
            field.value().is_object() ? optionalField(field.value(), "content") : field.value();
        if (field.key().ends_with("_token") && token.is_string()) {
            tokens[field.key()] = token.get<std::string>();
        }
    }
}

} // namespace

bool isListed(const std::filesystem::path& file) {
    std::error_code ignored;
    return exists(symlink_status(file, ignored));
}

nlohmann::json readOptionalJson(const std::filesystem::path& file) {
    return isListed(file) ? readJson(file) : nlohmann::json();
}

std::string_view withoutByteOrderMark(std::string_view text) {
    constexpr std::string_view mark = "\xEF\xBB\xBF";
    return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

std::map<std::string, std::string> readNamedTokens(const std::filesystem::path& folder,
                                                   const nlohmann::json& config) {
    std::map<std::string, std::string> tokens;
    addNamedTokens(config, tokens);
    // As in transformers, the older file counts only beside a configuration of its own age.
    if (!config.contains("added_tokens_decoder")) {
        addNamedTokens(readOptionalJson(folder / "special_tokens_map.json"), tokens);
    }
    return tokens;
}

} // namespace lamella
