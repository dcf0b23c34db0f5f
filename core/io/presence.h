#pragma once

#include "base/error.h"
#include "base/wording.h"

#include <filesystem>

namespace lamella {

/// Throws an Error where the system cannot tell: a name that is too long, a loop of links, a closed folder.
inline bool isPresent(const std::filesystem::path& path) {
    std::error_code failure;
    const bool present = std::filesystem::exists(path, failure);
    if (failure) {
        throw Error(path, Core::tr("cannot be read ({}).", failure.message()),
                    Core::tr("Check the path and its permissions."));
    }
    return present;
}

} // namespace lamella
