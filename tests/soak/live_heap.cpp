#include "live_heap.h"

#include <malloc.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdlib>

namespace lamella::test {
namespace {

constinit std::array<std::atomic<std::int64_t>, 2> liveBytes{};

void* counted(void* block, int sign = 1) {
    constexpr std::int64_t largeBlock = std::int64_t{64} * 1024;
    const auto size = static_cast<std::int64_t>(malloc_usable_size(block));
    liveBytes[size < largeBlock ? 0 : 1].fetch_add(sign * size, std::memory_order_relaxed);
    return block;
}

} // namespace

LiveHeap liveHeap() {
    return {liveBytes[0], liveBytes[1]};
}

} // namespace lamella::test

// A program's own definitions replace glibc's, which stay in reach under these names.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
extern "C" {

using lamella::test::counted;

void* __libc_malloc(std::size_t size);
void* __libc_calloc(std::size_t count, std::size_t size);
void* __libc_realloc(void* block, std::size_t size);
void* __libc_memalign(std::size_t alignment, std::size_t size);
void __libc_free(void* block);

void* malloc(std::size_t size) noexcept {
    return counted(__libc_malloc(size));
}

void* calloc(std::size_t count, std::size_t size) noexcept {
    return counted(__libc_calloc(count, size));
}

void* realloc(void* block, std::size_t size) noexcept {
    return counted(__libc_realloc(counted(block, -1), size));
}

void* memalign(std::size_t alignment, std::size_t size) noexcept {
    return counted(__libc_memalign(alignment, size));
}

void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
    return memalign(alignment, size);
}

int posix_memalign(void** block, std::size_t alignment, std::size_t size) noexcept {
    *block = memalign(alignment, size);
    return *block != nullptr ? 0 : ENOMEM;
}

void free(void* block) noexcept {
    __libc_free(counted(block, -1));
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
