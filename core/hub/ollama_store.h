#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace lamella::hub {

/// Of every store that can be read.
std::vector<std::filesystem::path> ollamaManifests();

/// As in Ollama, case does not count, and no tag means `latest`. Throws an Error that lists the tags of a
/// stored name, unless that could be a Hub id too.
std::optional<std::filesystem::path> findOllamaManifest(const std::string& name);

/// What to do about a store that exists but is closed to this user; else empty.
std::string closedStoreAdvice();

} // namespace lamella::hub
