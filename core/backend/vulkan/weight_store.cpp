#include "backend/vulkan/weight_store.h"

#include "base/platform.h"

#include <algorithm>

namespace lamella::vulkan {
namespace {

/// Rows of a weight, in the device's type and stride.
void stageRows(const Weight& weight, const WeightPlacement& placement, std::span<const std::byte> stored,
               std::span<std::byte> into) {
    const std::uint64_t rowBytes = weight.rowBytes();
    if (placement.type != weight.type) {
        decode(weight.type, stored, {reinterpret_cast<float*>(into.data()), weight.columns});
    } else if (placement.stride == rowBytes) {
        std::ranges::copy(stored, into.begin());
    } else {
        for (std::uint64_t row = 0; row < stored.size() / rowBytes; ++row) {
            std::ranges::copy(stored.subspan(row * rowBytes, rowBytes),
                              into.subspan(row * placement.stride).begin());
        }
    }
}

} // namespace

WeightStore::WeightStore(Gpu& gpu, const MemoryPlan& plan) : placements(plan.weights) {
    for (const std::uint64_t bytes : plan.weightBlocks) {
        blocks.push_back(std::make_unique<Buffer>(gpu, bytes, Residence::Device, "the weights"));
        blockAddresses.push_back(blocks.back()->address());
    }
}

void WeightStore::upload(std::span<const Weight> weights, CommandQueue& queue, const Buffer& transfer,
                         const Progress& progress) {
    std::uint64_t total = 0;
    for (const Weight& weight : weights) {
        total += weight.bytes();
    }
    std::uint64_t done = 0;
    // The transfer buffer mirrors a window of one block, and is sent when the next rows fall outside it.
    std::uint32_t block = 0;
    vk::BufferCopy window;
    const auto send = [&] {
        progress.throwIfCancelled();
        queue.copy(transfer, *blocks[block], window);
        progress.report(done, total);
    };
    for (std::size_t index = 0; index < weights.size(); ++index) {
        const Weight& weight = weights[index];
        const WeightPlacement& placement = placements[index];
        for (std::uint64_t row = 0; row < weight.rows;) {
            const std::uint64_t offset = placement.offset + row * placement.stride;
            if (placement.block != block || offset + placement.stride > window.dstOffset + transfer.size()) {
                send();
                block = placement.block;
                window = vk::BufferCopy{.dstOffset = offset};
            }
            const std::span<std::byte> room = transfer.mapped().subspan(offset - window.dstOffset);
            const std::uint64_t rows = std::min(weight.rows - row, room.size() / placement.stride);
            const std::span<const std::byte> stored =
                weight.stored.subspan(row * weight.rowBytes(), rows * weight.rowBytes());
            stageRows(weight, placement, stored, room);
            if (weight.mapped) {
                releaseMappedPages(stored);
            }
            window.size = offset + rows * placement.stride - window.dstOffset;
            done += stored.size();
            row += rows;
        }
    }
    send();
}

} // namespace lamella::vulkan
