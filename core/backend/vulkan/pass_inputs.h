#pragma once

#include "backend/vulkan/pass_queue.h"
#include "base/wording.h"

namespace lamella::vulkan {

struct DevicePage final : Page {
    DevicePage(Gpu& gpu, PassQueue& passes, std::uint64_t bytes)
        : passes(passes), buffer(gpu, bytes, Residence::Device, Core::tr("the KV cache to grow")) {}
    /// A pass that was left running may be using it.
    ~DevicePage() override { passes.settle(); }

    PassQueue& passes;
    Buffer buffer;
};

inline const Buffer& bufferOf(const Page& page) {
    return static_cast<const DevicePage&>(page).buffer;
}

/// Writes a pass's inputs as `layout` places them, for a copy to the start of `scratch`.
void writeInputs(const Program& program, const PassLayout& layout, const PassInput& input,
                 std::uint64_t scratch, std::span<std::byte> into);

/// As guess_token.comp reads it.
void writeDraw(const Draw& draw, std::span<const TokenId> history, std::span<std::byte> into);

} // namespace lamella::vulkan
