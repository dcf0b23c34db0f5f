#include "base/error.h"

namespace lamella {

Error::Error(const std::string& problem, const std::string& advice)
    : std::runtime_error(advice.empty() ? problem : problem + " " + advice) {}

Error::Error(const std::filesystem::path& file, const std::string& problem, const std::string& advice)
    : Error(file.string() + ": " + problem, advice) {}

} // namespace lamella
