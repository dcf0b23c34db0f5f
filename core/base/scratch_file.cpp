#include "base/scratch_file.h"

#include "base/error.h"
#include "base/units.h"
#include "base/wording.h"

#include <cerrno>
#include <system_error>

namespace lamella {

// The constructor is in platform.cpp.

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
        throw Error(folder_, Core::tr("cannot hold a temporary file of {}: {}.", formatBytes(bytes_), cause),
                    Core::tr("Make room there, set TMPDIR to another folder, or use a shorter input."));
    }
}

} // namespace lamella
