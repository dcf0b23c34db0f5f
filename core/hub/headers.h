#pragma once

#include "base/progress.h"

#include <filesystem>
#include <memory>
#include <string>

namespace lamella {

/// Where a model's shape and its tensors' types can be read, with `ReadOptions::headersOnly`.
struct ModelHeaders {
    /// What `ModelSource::open` takes, or a configuration file.
    std::filesystem::path path;
    /// Set where only the headers were fetched. They are deleted with the last copy of this.
    std::shared_ptr<const void> temporary;
};

/// As `locateModel`, but of a Hub model that is not in the cache it fetches only config.json and the start of
/// each file of weights. Progress is in the bytes of one request.
ModelHeaders locateHeaders(const std::string& model, const Progress& progress = {});

} // namespace lamella
