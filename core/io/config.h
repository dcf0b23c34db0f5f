#pragma once

#include "io/model_source.h"

#include <filesystem>

namespace lamella {

/// Reads a `config.json` as transformers does.
ModelShape readConfig(const std::filesystem::path& file);

} // namespace lamella
