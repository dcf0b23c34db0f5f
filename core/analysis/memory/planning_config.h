#pragma once

#include "analysis/memory/planned_model.h"

#include <filesystem>

namespace lamella {

/// Reads a `config.json` for its sizes alone. Beside what Lamella runs, it takes Llama 4's text decoder,
/// DeepSeek-V3, Mixtral and Qwen3's mixtures, and weights in FP8 or in 4-bit AWQ or GPTQ.
PlannedModel readPlanningConfig(const std::filesystem::path& file, std::string name);

/// A model's shape and its tensors' types, from no more than the headers of its files. `path` is what
/// `locateHeaders` gives.
PlannedModel readPlannedModel(const std::filesystem::path& path);

} // namespace lamella
