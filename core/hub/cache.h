#pragma once

#include "base/progress.h"
#include "hub/remote.h"

#include <filesystem>
#include <optional>
#include <string>

namespace lamella::hub {

/// One repository's part of the Hugging Face cache, in huggingface_hub's layout.
class Cache {
public:
    explicit Cache(std::string hubId);

    std::optional<std::string> mainCommit() const;
    void setMainCommit(const std::string& commit, const Progress& progress) const;

    std::filesystem::path snapshot(const std::string& commit) const;

    bool knownAbsent(const std::string& commit, const std::string& name) const;
    void noteAbsent(const std::string& commit, const std::string& name) const;

    /// Puts the file in its snapshot, downloading only what the cache lacks.
    void store(const Remote& remote, const RemoteFile& file, const Progress& progress) const;

private:
    std::filesystem::path folder_;
    std::filesystem::path locks_;
};

} // namespace lamella::hub
