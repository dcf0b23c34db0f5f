#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

// platform.cpp holds every call that is particular to one operating system: those behind this header,
// display.h, processor.h and scratch_file.h.
namespace lamella {

/// A whole file, read-only. Pages are read when they are first touched.
class MappedFile {
public:
    explicit MappedFile(const std::filesystem::path& path);

    std::span<const std::byte> bytes() const { return {data_.get(), size_}; }

private:
    std::shared_ptr<const std::byte> data_;
    std::size_t size_ = 0;
};

/// Reads part of a MappedFile in now, and not a page at a time later.
void fetchMappedPages(std::span<const std::byte> bytes);
/// Lets the system drop the resident pages of part of a MappedFile. They stay readable.
void releaseMappedPages(std::span<const std::byte> bytes);

/// Zeroed memory that is resident only once it is written, and goes back to the system when it is freed.
class HostMemory {
public:
    /// Throws an Error if the system refuses.
    explicit HostMemory(std::size_t bytes);

    /// Makes all of it resident, which is quicker than a fault for each page.
    void populate() const;

    std::byte* data() const { return data_.get(); }
    std::size_t size() const { return size_; }

private:
    std::shared_ptr<std::byte> data_;
    std::size_t size_;
};

/// An advisory lock on a file, of the kind that huggingface_hub takes. It ends with this object and its
/// copies, or with the process. Failures are a `std::filesystem::filesystem_error`.
class FileLock {
public:
    /// Nothing while someone else holds it.
    static std::optional<FileLock> tryToTake(const std::filesystem::path& path);

private:
    std::shared_ptr<const void> descriptor_;
};

/// The folder of the sample model and the presets.
std::filesystem::path resourceFolder();

/// For what Lamella can make again. It may not exist yet. Nothing for a user with no home.
std::optional<std::filesystem::path> userCacheFolder();

/// Or the limit of this process's container, if that is less.
std::uint64_t installedMemoryBytes();
std::uint64_t residentBytes();
std::uint64_t peakResidentBytes();

void setEnvironmentVariable(const std::string& name, const std::string& value);

bool isTerminal(std::FILE* stream);
/// A write to a closed pipe, or past the limit on a file's size, then fails instead of ending the process.
void surviveFailedWrites();
/// Ctrl+C then calls `handler`, on a thread of its own. Call it once, before any other thread starts.
void onInterrupt(std::function<void()> handler);

} // namespace lamella
