#pragma once

#include "hub/hub.h"

#include <optional>

// Repositories in the transformers format.
namespace lamella::hub {

/// The repository lacks one of the files that such a model needs. It may hold GGUF files instead.
class NotAFolderModel : public Error {
public:
    using Error::Error;
};

/// The main branch's snapshot, if the cache has every file that is needed. Asks no server.
std::optional<std::filesystem::path> cachedFolder(const std::string& repository, ModelFiles files);

/// Adds to a cached snapshot any small file that another program passed over, if the Hub answers.
void completeFolder(const std::string& repository, const std::filesystem::path& snapshot,
                    const Progress& progress);

/// False if the cache has noted that the repository is no such model, or if the Hub does not offer it.
bool mayOfferFolder(const std::string& repository, const Progress& progress);

std::filesystem::path pullFolder(const std::string& repository, ModelFiles files, const Progress& progress);

} // namespace lamella::hub
