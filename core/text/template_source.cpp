#include "text/template_source.h"

#include "base/error.h"
#include "base/files.h"
#include "base/wording.h"
#include "text/bpe/tokenizer_file.h"
#include "text/formats/side_files.h"

#include <nlohmann/json.hpp>

namespace lamella {
namespace {

std::string defaultTemplate(const nlohmann::json& field, const std::filesystem::path& file) {
    if (field.is_string()) {
        return field;
    }
    for (const auto& entry : field) {
        if (optionalField(entry, "name") == "default" && optionalField(entry, "template").is_string()) {
            return entry["template"];
        }
    }
    throw Error(file, Core::tr("has no chat template named \"default\"."),
                Core::tr("Save the one to use as chat_template.jinja beside it."));
}

} // namespace

std::optional<TemplateSource> readTemplateSource(const std::filesystem::path& folder) {
    const std::filesystem::path configFile = folder / "tokenizer_config.json";
    const nlohmann::json config = readOptionalJson(configFile);
    TemplateSource source{folder / "chat_template.jinja"};
    if (isListed(source.file)) {
        source.text = withoutByteOrderMark(readFile(source.file));
    } else if (const nlohmann::json& field = optionalField(config, "chat_template"); !field.is_null()) {
        source = {configFile, defaultTemplate(field, configFile)};
    } else {
        return std::nullopt;
    }
    source.tokens = readNamedTokens(folder, config);
    return source;
}

} // namespace lamella
