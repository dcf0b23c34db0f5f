#pragma once

#include "base/progress.h"
#include "hub/remote.h"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace lamella::hub {

/// One repository's part of the Hugging Face cache, in huggingface_hub's layout.
class Cache {
public:
    explicit Cache(std::string hubId);

    std::optional<std::string> mainCommit() const;
    void setMainCommit(const std::string& commit, const Progress& progress) const;

    std::filesystem::path snapshot(const std::string& commit) const;
    /// The main branch's comes first.
    std::vector<std::filesystem::path> snapshots() const;

    bool knownAbsent(const std::string& commit, const std::string& name) const;
    void noteAbsent(const std::string& commit, const std::string& name) const;

    /// Puts the file in its snapshot, downloading only what the cache lacks.
    void store(const Remote& remote, const RemoteFile& file, const Progress& progress) const;
    /// In order, with progress in the bytes of them all.
    void storeAll(const Remote& remote, const std::vector<RemoteFile>& files, const Progress& progress) const;
    /// Deletes the files that are partly downloaded, and returns false if it had to leave one that a download
    /// still holds.
    bool discardUnfinished() const;

private:
    std::filesystem::path folder_;
    std::filesystem::path locks_;
};

/// Sorted. Empty for a folder that is absent or cannot be read.
std::vector<std::filesystem::path> entriesOf(const std::filesystem::path& folder);

} // namespace lamella::hub
