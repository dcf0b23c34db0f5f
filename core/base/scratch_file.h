#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>

namespace lamella {

/// A file with no name, for what is too large for memory. Nothing is left of it, however the process ends.
/// It lies in TMPDIR, or else in /var/tmp, since /tmp is often memory itself.
class ScratchFile {
public:
    /// Takes `bytes` of the disk at once, or throws an Error.
    explicit ScratchFile(std::uint64_t bytes);

    void write(std::span<const std::byte> bytes);
    /// The next `read` starts from the first byte.
    void rewind();
    void read(std::span<std::byte> bytes);

private:
    void expect(bool succeeded) const;

    std::filesystem::path folder_;
    std::uint64_t bytes_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

} // namespace lamella
