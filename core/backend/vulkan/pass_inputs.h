#pragma once

#include "backend/vulkan/buffer.h"

namespace lamella::vulkan {

struct DevicePage final : Page {
    DevicePage(Gpu& gpu, std::uint64_t bytes)
        : buffer(gpu, bytes, Residence::Device, "the KV cache to grow") {}

    Buffer buffer;
};

inline const Buffer& bufferOf(const Page& page) {
    return static_cast<const DevicePage&>(page).buffer;
}

/// Writes a pass's inputs as `layout` places them, for a copy to the start of `scratch`.
void writeInputs(const Program& program, const PassLayout& layout, const PassInput& input,
                 std::uint64_t scratch, std::span<std::byte> into);

} // namespace lamella::vulkan
