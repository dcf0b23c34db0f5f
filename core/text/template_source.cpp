#include "text/template_source.h"

#include "base/error.h"
#include "base/files.h"
#include "text/bpe/tokenizer_file.h"

#include <nlohmann/json.hpp>

namespace lamella {
namespace {

/// Also true of a broken link, so that reading it reports the fault.
bool isListed(const std::filesystem::path& file) {
    std::error_code ignored;
    return exists(symlink_status(file, ignored));
}

nlohmann::json readOptionalJson(const std::filesystem::path& file) {
    return isListed(file) ? readJson(file) : nlohmann::json();
}

void readNamedTokens(const nlohmann::json& config, std::map<std::string, std::string>& tokens) {
    for (const auto& field : config.items()) {
        const nlohmann::json& token =
            field.value().is_object() ? optionalField(field.value(), "content") : field.value();
        if (field.key().ends_with("_token") && token.is_string()) {
            tokens[field.key()] = token.get<std::string>();
        }
    }
}

std::string defaultTemplate(const nlohmann::json& field, const std::filesystem::path& file) {
    if (field.is_string()) {
        return field;
    }
    for (const auto& entry : field) {
        if (optionalField(entry, "name") == "default" && optionalField(entry, "template").is_string()) {
            return entry["template"];
        }
    }
    throw Error(file, "has no chat template named \"default\".",
                "Save the one to use as chat_template.jinja beside it.");
}

} // namespace

std::optional<TemplateSource> readTemplateSource(const std::filesystem::path& folder) {
    constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
    const std::filesystem::path configFile = folder / "tokenizer_config.json";
    const nlohmann::json config = readOptionalJson(configFile);
    TemplateSource source{folder / "chat_template.jinja"};
    if (isListed(source.file)) {
        source.text = readFile(source.file);
        source.text.erase(0, source.text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0);
    } else if (const nlohmann::json& field = optionalField(config, "chat_template"); !field.is_null()) {
        source = {configFile, defaultTemplate(field, configFile)};
    } else {
        return std::nullopt;
    }
    readNamedTokens(config, source.tokens);
    // As in transformers, the older file counts only beside a configuration of its own age.
    if (!config.contains("added_tokens_decoder")) {
        readNamedTokens(readOptionalJson(folder / "special_tokens_map.json"), source.tokens);
    }
    return source;
}

} // namespace lamella
