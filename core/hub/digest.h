#pragma once

#include "base/progress.h"

#include <filesystem>
#include <string>
#include <string_view>

namespace lamella::hub {

/// A Git object id (SHA-1) or a Git LFS one (SHA-256), in lower-case hexadecimal.
bool isDigest(std::string_view text);

/// Whether the file is the Git blob, or the LFS object, that `digest` names.
bool matchesDigest(const std::filesystem::path& file, const std::string& digest, const Progress& progress);

} // namespace lamella::hub
