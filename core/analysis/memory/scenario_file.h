#pragma once

#include "analysis/memory/scenario.h"

#include <filesystem>
#include <span>
#include <string>
#include <vector>

// Saved scenarios, in the format that docs/memory.md describes. A file needs nothing but itself.
namespace lamella {

inline constexpr std::size_t maxSavedScenarios = 64;

std::string scenariosToText(std::span<const Scenario> scenarios);
/// Throws an Error for anything that it would not plan as it was saved.
std::vector<Scenario> scenariosFromText(std::string_view text);

/// A file already at `path` is replaced only once the new one is whole.
void saveScenarios(const std::filesystem::path& path, std::span<const Scenario> scenarios);
/// At least one.
std::vector<Scenario> openScenarios(const std::filesystem::path& path);

} // namespace lamella
