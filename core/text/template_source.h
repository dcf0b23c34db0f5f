#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace lamella {

struct TemplateSource {
    std::filesystem::path file;
    std::string text;
    /// `bos_token`, `eos_token` and the like.
    std::map<std::string, std::string> tokens;
};

/// From `chat_template.jinja`, or else `tokenizer_config.json`. Empty when the folder has neither.
std::optional<TemplateSource> readTemplateSource(const std::filesystem::path& folder);

} // namespace lamella
