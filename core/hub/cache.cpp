#include "hub/cache.h"

#include "base/wording.h"
#include "hub/digest.h"
#include "hub/settings.h"
#include "hub/waiting.h"

#include <algorithm>
#include <fstream>

namespace lamella::hub {

namespace fs = std::filesystem;

namespace {

fs::path withFolderMade(fs::path file) {
    fs::create_directories(file.parent_path());
    return file;
}

bool holds(const fs::path& path, const RemoteFile& file) {
    return fs::is_regular_file(path) && fs::file_size(path) == file.size;
}

void requireRoom(const fs::path& partial, const RemoteFile& file) {
    const std::uint64_t room = fs::space(partial.parent_path()).available + sizeOnDisk(partial);
    if (room < file.size) {
        throw Error(Core::tr("{} needs {} MiB, and the disk of {} has room for {} MiB.", file.name,
                             file.size >> 20U, cacheFolder().string(), room >> 20U),
                    Core::tr("Free some space, or set HF_HUB_CACHE to a folder on another disk."));
    }
}

} // namespace

Cache::Cache(std::string hubId) {
    const std::string name = "models--" + hubId.replace(hubId.find('/'), 1, "--");
    folder_ = cacheFolder() / name;
    locks_ = cacheFolder() / ".locks" / name;
}

std::optional<std::string> Cache::mainCommit() const {
    const std::string commit = readWord(folder_ / "refs/main");
    return isDigest(commit) ? std::optional(commit) : std::nullopt;
}

void Cache::setMainCommit(const std::string& commit, const Progress& progress) const {
    if (mainCommit() != commit) {
        const FileLock lock = waitForLock(withFolderMade(locks_ / "main.lock"), progress);
        const fs::path draft = folder_ / "main.incomplete";
        if (!(std::ofstream(draft) << commit).flush()) {
            throw fs::filesystem_error("cannot write", draft, std::make_error_code(std::errc::io_error));
        }
        fs::rename(draft, withFolderMade(folder_ / "refs/main"));
    }
}

fs::path Cache::snapshot(const std::string& commit) const {
    return folder_ / "snapshots" / commit;
}

std::vector<fs::path> Cache::snapshots() const {
    const fs::path main = snapshot(mainCommit().value_or(""));
    std::vector<fs::path> all = entriesOf(folder_ / "snapshots");
    std::stable_partition(all.begin(), all.end(), [&](const fs::path& path) { return path == main; });
    return all;
}

bool Cache::knownAbsent(const std::string& commit, const std::string& name) const {
    return fs::exists(folder_ / ".no_exist" / commit / name);
}

void Cache::noteAbsent(const std::string& commit, const std::string& name) const {
    std::error_code readOnly; // The note only saves a request, so a cache that is read-only does without.
    fs::create_directories(folder_ / ".no_exist" / commit, readOnly);
    std::ofstream(folder_ / ".no_exist" / commit / name).close();
}

void Cache::store(const Remote& remote, const RemoteFile& file, const Progress& progress) const {
    const fs::path entry = snapshot(file.commit) / file.name;
    if (holds(entry, file)) {
        return;
    }
    const FileLock lock = waitForLock(withFolderMade(locks_ / (file.digest + ".lock")), progress);
    if (holds(entry, file)) { // Whoever held the lock has stored it.
        return;
    }
    const fs::path blob = withFolderMade(folder_ / "blobs" / file.digest);
    if (!holds(blob, file)) {
        const fs::path partial = blob.string() + ".incomplete";
        requireRoom(partial, file);
        remote.download(file, partial, progress);
        fs::rename(partial, blob);
    }
    fs::remove(withFolderMade(entry));
    std::error_code noLinks;
    fs::create_symlink(blob.lexically_relative(entry.parent_path()), entry, noLinks);
    if (noLinks) { // On such a disk, huggingface_hub also keeps the file itself in the snapshot.
        fs::rename(blob, entry);
    }
}

void Cache::storeAll(const Remote& remote, const std::vector<RemoteFile>& files,
                     const Progress& progress) const {
    std::uint64_t total = 0;
    for (const RemoteFile& file : files) {
        total += file.size;
    }
    std::uint64_t finished = 0;
    const auto advance = [&](std::uint64_t done, std::uint64_t) { progress.report(finished + done, total); };
    for (const RemoteFile& file : files) {
        store(remote, file, {advance, progress.stop});
        finished += file.size;
        progress.report(finished, total);
    }
}

bool Cache::discardUnfinished() const {
    bool areAllGone = true;
    for (const fs::path& blob : entriesOf(folder_ / "blobs")) {
        if (blob.extension() != ".incomplete") {
            continue;
        }
        if (const auto lock = FileLock::tryToTake(withFolderMade(locks_ / blob.stem() += ".lock"))) {
            fs::remove(blob);
        } else {
            areAllGone = false;
        }
    }
    return areAllGone;
}

std::vector<fs::path> entriesOf(const fs::path& folder) {
    std::vector<fs::path> entries;
    std::error_code unreadable;
    for (fs::directory_iterator entry(folder, unreadable); entry != fs::directory_iterator();
         entry.increment(unreadable)) {
        entries.push_back(*entry);
    }
    std::ranges::sort(entries);
    return entries;
}

} // namespace lamella::hub
