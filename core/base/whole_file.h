#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>

namespace lamella {

/// A file already at `path` is replaced only once `write` has made the new one whole.
void writeWholeFile(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);

} // namespace lamella
