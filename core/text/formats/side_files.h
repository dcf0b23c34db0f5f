#pragma once

#include <nlohmann/json_fwd.hpp>

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

// The small files beside a tokenizer.
namespace lamella {

/// Also true of a broken link, so that reading it reports the fault.
bool isListed(const std::filesystem::path& file);
/// Null when there is no such file.
nlohmann::json readOptionalJson(const std::filesystem::path& file);
std::string_view withoutByteOrderMark(std::string_view text);

/// `bos_token`, `eos_token` and the like. `config` is the folder's `tokenizer_config.json`.
std::map<std::string, std::string> readNamedTokens(const std::filesystem::path& folder,
                                                   const nlohmann::json& config);

} // namespace lamella
