#pragma once

#include "base/progress.h"
#include "hub/http.h"

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace lamella::hub {

struct RemoteFile {
    std::string name;
    std::string commit;
    std::string digest;
    std::uint64_t size = 0;
};

struct Listing {
    std::string commit;
    /// As the server sent them, with their folders.
    std::vector<std::string> names;
};

/// One repository on the Hub, or on the mirror that HF_ENDPOINT names.
class Remote {
public:
    /// Throws an Error in offline mode.
    explicit Remote(std::string hubId);

    /// The files of the main branch.
    Listing list(const Progress& progress) const;

    /// Nothing if the repository has no such file.
    std::optional<RemoteFile> describe(const std::string& revision, const std::string& name,
                                       const Progress& progress) const;

    /// Continues from what `partial` holds, and returns only when its digest is right.
    void download(const RemoteFile& file, const std::filesystem::path& partial,
                  const Progress& progress) const;

    /// Continues from what `partial` holds until it has the file's first `length` bytes. No digest covers
    /// those.
    void downloadStart(const RemoteFile& file, const std::filesystem::path& partial, std::uint64_t length,
                       const Progress& progress) const;

private:
    std::string urlOf(const std::string& revision, const std::string& name) const;
    /// Follows redirects until one of them is `enough`.
    HttpResponse follow(HttpRequest request, const Progress& progress,
                        const std::function<bool(const HttpResponse&)>& enough = {}) const;
    void receive(const RemoteFile& file, const std::filesystem::path& partial, const Progress& progress,
                 std::uint64_t lastByte = 0) const;
    [[noreturn]] void refuse(const HttpResponse& response, const std::string& name) const;

    std::string hubId_;
    std::string endpoint_;
    std::string token_;
};

/// The bytes in a file; 0 if there is none.
std::uint64_t sizeOnDisk(const std::filesystem::path& path);

} // namespace lamella::hub
