#include "base/scratch_file.h"

#include "base/error.h"
#include "base/units.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

namespace lamella {

ScratchFile::ScratchFile(std::uint64_t bytes)
    : bytes_(bytes), file_(nullptr, [](std::FILE* file) { return std::fclose(file); }) {
    const char* chosen = std::getenv("TMPDIR");
    folder_ = chosen != nullptr && *chosen != '\0' ? chosen : "/var/tmp";
    std::string name = folder_ / "lamella-XXXXXX";
    const int descriptor = mkostemp(name.data(), O_CLOEXEC);
    expect(descriptor >= 0);
    unlink(name.c_str());
    file_.reset(fdopen(descriptor, "w+b"));
    expect(file_ != nullptr);
    errno = posix_fallocate(descriptor, 0, static_cast<off_t>(bytes));
    expect(errno == 0);
}

void ScratchFile::write(std::span<const std::byte> bytes) {
    expect(std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
}

void ScratchFile::rewind() {
    expect(std::fseek(file_.get(), 0, SEEK_SET) == 0);
}

void ScratchFile::read(std::span<std::byte> bytes) {
    expect(std::fread(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
}

void ScratchFile::expect(bool succeeded) const {
    if (!succeeded) {
        const std::string cause = std::generic_category().message(errno);
        throw Error(folder_,
                    fmt::format("cannot hold a temporary file of {}: {}.", formatBytes(bytes_), cause),
                    "Make room there, set TMPDIR to another folder, or use a shorter input.");
    }
}

} // namespace lamella
