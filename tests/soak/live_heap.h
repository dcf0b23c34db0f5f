#pragma once

#include <cstdint>

namespace lamella::test {

/// In bytes. Pictures and tensors vary by megabytes with the state of the tools, so they are counted apart.
struct LiveHeap {
    std::int64_t inSmallBlocks;
    std::int64_t inLargeBlocks;
};

/// What the process has allocated and not freed, through any library. `mallinfo2` cannot tell blocks by size.
LiveHeap liveHeap();

} // namespace lamella::test
