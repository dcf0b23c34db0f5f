#include "base/platform.h"

#include "base/arithmetic.h"
#include "base/display.h"
#include "base/error.h"
#include "base/files.h"
#include "base/processor.h"
#include "base/scratch_file.h"
#include "base/units.h"
#include "base/wording.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __x86_64__
#include <cpuid.h>
#else
#include <asm/hwcap.h>
#include <sys/auxv.h>
#endif

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <set>
#include <system_error>
#include <thread>

namespace lamella {
namespace {

void adviseOn(std::span<const std::byte> bytes, int advice) {
    const auto page = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
    const std::size_t lead = reinterpret_cast<std::uintptr_t>(bytes.data()) % page;
    ::madvise(const_cast<std::byte*>(bytes.data() - lead), bytes.size() + lead, advice);
}

std::uint64_t statusBytes(std::string_view key) {
    std::ifstream status("/proc/self/status");
    std::uint64_t kibibytes = 0;
    for (std::string word; status >> word && word != key;) {
    }
    status >> kibibytes;
    return kibibytes * 1024;
}

} // namespace

MappedFile::MappedFile(const std::filesystem::path& path) {
    const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        throw unreadableFile(path, {errno, std::generic_category()});
    }
    struct stat status {};
    ::fstat(descriptor, &status);
    size_ = static_cast<std::size_t>(status.st_size);
    void* address = size_ == 0 ? nullptr : ::mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, descriptor, 0);
    const int code = S_ISDIR(status.st_mode) ? EISDIR : errno;
    ::close(descriptor);
    if (address == MAP_FAILED) { // NOLINT(performance-no-int-to-ptr): the system's own macro
        throw unreadableFile(path, {code, std::generic_category()});
    }
    data_ = {static_cast<const std::byte*>(address),
             [address, size = size_](const std::byte*) { ::munmap(address, size); }};
}

void fetchMappedPages(std::span<const std::byte> bytes) {
    // What is not yet in the file cache then comes in huge pages, which are quicker to stream from.
    adviseOn(bytes, MADV_HUGEPAGE);
    adviseOn(bytes, MADV_POPULATE_READ);
}

void releaseMappedPages(std::span<const std::byte> bytes) {
    adviseOn(bytes, MADV_DONTNEED);
}

HostMemory::HostMemory(std::size_t bytes) : size_(bytes) {
    if (bytes == 0) {
        return;
    }
    void* address = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (address == MAP_FAILED) { // NOLINT(performance-no-int-to-ptr): the system's own macro
        throw Error(Core::tr("The system refused another {} of memory.", formatBytes(bytes)),
                    Core::tr("Use a shorter input or a smaller model, or close other programs."));
    }
    data_ = {static_cast<std::byte*>(address), [bytes](std::byte* data) { ::munmap(data, bytes); }};
    ::madvise(address, bytes, MADV_HUGEPAGE);
}

void HostMemory::populate() const {
    ::madvise(data(), size_, MADV_POPULATE_WRITE);
}

std::optional<FileLock> FileLock::tryToTake(const std::filesystem::path& path) {
    const int descriptor = ::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0664);
    if (descriptor >= 0 && ::flock(descriptor, LOCK_EX | LOCK_NB) == 0) {
        FileLock lock;
        lock.descriptor_ = {nullptr, [descriptor](const void*) { ::close(descriptor); }};
        return lock;
    }
    const std::error_code code(errno, std::generic_category());
    if (descriptor >= 0) {
        ::close(descriptor);
    }
    if (code != std::errc::operation_would_block) {
        throw std::filesystem::filesystem_error("cannot lock", path, code);
    }
    return std::nullopt;
}

ScratchFile::ScratchFile(std::uint64_t bytes)
    : bytes_(bytes), file_(nullptr, [](std::FILE* file) { return std::fclose(file); }) {
    const char* chosen = std::getenv("TMPDIR");
    folder_ = chosen != nullptr && *chosen != '\0' ? chosen : "/var/tmp";
    std::string name = folder_ / "lamella-XXXXXX";
    const int descriptor = ::mkostemp(name.data(), O_CLOEXEC);
    expect(descriptor >= 0);
    ::unlink(name.c_str());
    file_.reset(::fdopen(descriptor, "w+b"));
    expect(file_ != nullptr);
    errno = ::posix_fallocate(descriptor, 0, static_cast<off_t>(bytes));
    expect(errno == 0);
}

std::filesystem::path resourceFolder() {
    return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "share" / "lamella";
}

std::optional<std::filesystem::path> userCacheFolder() {
    for (const auto& [variable, below] :
         {std::pair{"XDG_CACHE_HOME", "lamella"}, {"HOME", ".cache/lamella"}}) {
        if (const char* base = std::getenv(variable); base != nullptr && *base == '/') {
            return std::filesystem::path(base) / below;
        }
    }
    return std::nullopt;
}

std::uint64_t installedMemoryBytes() {
    const auto installed = static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE));
    std::uint64_t limit = 0;
    return std::ifstream("/sys/fs/cgroup/memory.max") >> limit ? std::min(installed, limit) : installed;
}

std::uint64_t residentBytes() {
    return statusBytes("VmRSS:");
}

std::uint64_t peakResidentBytes() {
    // Not getrusage, which starts from the peak of the process that launched this one.
    return statusBytes("VmHWM:");
}

ProcessorFeatures processorFeatures() {
#ifdef __x86_64__
    const auto has = [](unsigned subleaf, std::size_t word, unsigned bit) {
        unsigned words[4] = {};
        __get_cpuid_count(7, subleaf, &words[0], &words[1], &words[2], &words[3]);
        return (words[word] & bit) != 0;
    };
    return {.byteDot = has(1, 0, bit_AVXVNNI),
            .wideByteDot = has(0, 2, bit_AVX512VNNI),
            .bfloatDot = has(1, 0, bit_AVX512BF16)};
#else
    return {.byteDot = (::getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0};
#endif
}

std::string processorName() {
    std::ifstream info("/proc/cpuinfo");
    for (std::string line; std::getline(info, line);) {
        if (const std::size_t colon = line.find(": ");
            line.starts_with("model name") && colon != std::string::npos) {
            return line.substr(colon + 2, line.find_last_not_of(' ') - colon - 1);
        }
    }
    return "Processor";
}

std::uint32_t usableCores() {
    cpu_set_t allowed{};
    ::sched_getaffinity(0, sizeof allowed, &allowed);
    // A core is known by the first of its threads.
    std::set<int> cores;
    for (int thread = 0; thread < CPU_SETSIZE; ++thread) {
        if (int first = 0; CPU_ISSET(thread, &allowed)) {
            std::ifstream siblings(
                fmt::format("/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list", thread));
            cores.insert(siblings >> first ? first : thread);
        }
    }
    std::uint64_t quota = 0;
    std::uint64_t period = 0;
    const bool limited = static_cast<bool>(std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period);
    return std::max<std::uint32_t>(1, limited ? std::min<std::uint64_t>(cores.size(), ceilDiv(quota, period))
                                              : cores.size());
}

void setEnvironmentVariable(const std::string& name, const std::string& value) {
    ::setenv(name.c_str(), value.c_str(), 1);
}

bool hasDisplay() {
    return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY"}, [](const char* name) {
        const char* value = std::getenv(name);
        return value != nullptr && *value != '\0';
    });
}

bool isTerminal(std::FILE* stream) {
    return ::isatty(::fileno(stream)) != 0;
}

void surviveFailedWrites() {
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
}

void onInterrupt(std::function<void()> handler) {
    // A thread may take locks, which a signal handler may not.
    sigset_t interrupt;
    ::sigemptyset(&interrupt);
    ::sigaddset(&interrupt, SIGINT);
    ::pthread_sigmask(SIG_BLOCK, &interrupt, nullptr);
    std::thread([interrupt, handler = std::move(handler)] {
        for (int received = 0; ::sigwait(&interrupt, &received) == 0;) {
            handler();
        }
    }).detach();
}

} // namespace lamella
