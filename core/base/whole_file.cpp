#include "base/whole_file.h"

#include "base/error.h"
#include "base/wording.h"

#include <cerrno>
#include <fstream>
#include <random>

namespace lamella {
namespace {

/// A file beside the one that it is to replace. Unless it does, it is removed.
class DraftFile {
public:
    explicit DraftFile(const std::filesystem::path& path) : named_(path) {
        std::error_code absent;
        const std::filesystem::file_status former = std::filesystem::status(path, absent);
        const bool replaces = std::filesystem::exists(former);
        if (replaces ? !std::filesystem::is_regular_file(former) : !path.has_filename()) {
            refuse(Core::tr("it is not a plain file"));
        }
        // A rename asks only the folder, and would replace a file that is write-protected.
        expect(!replaces || std::ofstream(path, std::ios::app));
        target_ = replaces ? std::filesystem::canonical(path) : path;
        draft_ = target_.string() + fmt::format(".{:08x}.partial", std::random_device()());
        stream_.open(draft_, std::ios::binary);
        expect(stream_.is_open());
        if (std::error_code diskHasNone; replaces) {
            std::filesystem::permissions(draft_, former.permissions(), diskHasNone);
        }
    }
    ~DraftFile() {
        std::error_code ignored;
        std::filesystem::remove(draft_, ignored);
    }

    std::ostream& stream() { return stream_; }

    void finish() {
        stream_.close();
        expect(!stream_.fail());
        std::error_code failure;
        std::filesystem::rename(draft_, target_, failure);
        if (failure) {
            refuse(failure.message());
        }
    }

private:
    void expect(bool succeeded) const {
        if (!succeeded) {
            refuse(std::generic_category().message(errno == 0 ? EIO : errno));
        }
    }

    [[noreturn]] void refuse(const std::string& reason) const {
        throw Error(named_, Core::tr("cannot be written ({}).", reason),
                    Core::tr("Check that its folder exists, is writable and has room."));
    }

    std::filesystem::path named_;
    std::filesystem::path target_;
    std::filesystem::path draft_;
    std::ofstream stream_;
};

} // namespace

void writeWholeFile(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write) {
    DraftFile draft(path);
    write(draft.stream());
    draft.finish();
}

void requireWritable(const std::filesystem::path& path) {
    const DraftFile trial(path);
}

} // namespace lamella
