#pragma once

#include "analysis/memory/memory_outlook.h"

#include <filesystem>
#include <span>

namespace lamella {

/// Writes CSV with a row for each point of each chart, and one for the scenario and for each of `pinned`.
void saveScenarioTable(const std::filesystem::path& path, const MemoryOutlook& outlook,
                       std::span<const MemoryAnswers> pinned = {});

} // namespace lamella
