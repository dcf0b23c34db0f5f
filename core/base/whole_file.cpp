#include "base/whole_file.h"

#include "base/error.h"

#include <cerrno>
#include <fstream>
#include <random>

namespace lamella {

void writeWholeFile(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write) {
    const auto unwritable = [&](const std::string& reason) {
        return Error(path, fmt::format("cannot be written ({}).", reason),
                     "Check that its folder exists, is writable and has room.");
    };
    std::error_code failure;
    if (std::filesystem::exists(path, failure) && !std::filesystem::is_regular_file(path, failure)) {
        throw unwritable("it is not a plain file");
    }
    std::filesystem::path partial = path;
    partial += fmt::format(".{:08x}.partial", std::random_device()());

    std::ofstream stream(partial, std::ios::binary);
    try {
        write(stream);
    } catch (...) {
        std::filesystem::remove(partial, failure);
        throw;
    }
    stream.close();
    if (stream) {
        std::filesystem::rename(partial, path, failure);
    } else {
        failure.assign(errno == 0 ? EIO : errno, std::generic_category());
    }
    if (failure) {
        const std::string reason = failure.message();
        std::filesystem::remove(partial, failure);
        throw unwritable(reason);
    }
}

} // namespace lamella
