#pragma once

#include "base/error.h"

#include <nlohmann/json_fwd.hpp>

#include <filesystem>
#include <string>
#include <system_error>

namespace lamella {

Error unreadableFile(const std::filesystem::path& path, std::error_code cause);

/// Throws an Error where the system cannot tell: a name that is too long, a loop of links, a closed folder.
bool isPresent(const std::filesystem::path& path);

/// The file's bytes. Refuses a file over 256 MiB, and one that is only a Git LFS pointer.
std::string readFile(const std::filesystem::path& path);

/// Throws an Error that names the file and the place of a syntax error.
nlohmann::json readJson(const std::filesystem::path& path);

/// Explains a file that Git left as a pointer; returns if `contents` is anything else.
void refuseLfsPointer(const std::filesystem::path& path, std::string_view contents);

} // namespace lamella
