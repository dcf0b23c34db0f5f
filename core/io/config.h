#pragma once

#include "io/model_source.h"

#include <filesystem>

namespace lamella {

class Settings;

/// Reads a `config.json` as transformers does.
ModelShape readConfig(const std::filesystem::path& file);
ModelShape shapeFromConfig(const Settings& config);

} // namespace lamella
