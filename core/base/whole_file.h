#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>

namespace lamella {

/// A file already at `path` is replaced only once `write` has made the new one whole. It keeps its
/// permissions, and a link to it stays a link.
void writeWholeFile(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);

/// Throws the Error that `writeWholeFile` would start with, so that long work need not be done in vain.
void requireWritable(const std::filesystem::path& path);

} // namespace lamella
