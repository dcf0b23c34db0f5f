#include "backend/vulkan/weight_store.h"

#include "base/parallel.h"
#include "base/platform.h"
#include "base/wording.h"

#include <algorithm>
#include <deque>

namespace lamella::vulkan {
namespace {

/// Rows of a weight, as the device holds them.
void stageRows(const Weight& weight, std::uint64_t stride, Range rows, std::span<std::byte> into) {
    if (weight.isVector) {
        const std::vector<float> values = weight.decodeRow(0);
        std::ranges::copy(std::as_bytes(std::span(values)), into.begin());
        return;
    }
    constexpr std::uint64_t bytesWorthAThread = 1U << 19U;
    const std::uint32_t count = rows.end - rows.begin;
    inParallel(count, ceilDiv(bytesWorthAThread, stride), [&](std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index) {
            packRow(weight.type, weight.storedRow(rows.begin + index), into.subspan(index * stride, stride));
        }
    });
}

} // namespace

WeightStore::WeightStore(Gpu& gpu, const MemoryPlan& plan) : placements(plan.weights) {
    for (const std::uint64_t bytes : plan.weightBlocks) {
        blocks.push_back(std::make_unique<Buffer>(gpu, bytes, Residence::Device, Core::tr("the weights")));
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
    // Each half of the transfer buffer mirrors a window of one block, and is sent when the next rows fall
    // outside it. The device copies one half while the other is filled.
    const std::uint64_t halfBytes = transfer.size() / 2;
    std::uint32_t block = 0;
    vk::BufferCopy window;
    std::deque<vk::raii::CommandBuffer> copies;
    const Draining draining(queue);
    const auto send = [&] {
        progress.throwIfCancelled();
        const std::uint64_t submission =
            queue.submit(copies.emplace_back(queue.copying(transfer, *blocks[block], window)));
        if (copies.size() == 2) {
            queue.waitFor(submission - 1);
            copies.pop_front();
        }
        progress.report(done, total);
        return submission;
    };
    for (std::size_t index = 0; index < weights.size(); ++index) {
        const Weight& weight = weights[index];
        const WeightPlacement& placement = placements[index];
        for (std::uint32_t row = 0; row < weight.rows;) {
            const std::uint64_t offset = placement.offset + row * placement.stride;
            if (placement.block != block || offset + placement.stride > window.dstOffset + halfBytes) {
                send();
                block = placement.block;
                window = vk::BufferCopy{.srcOffset = halfBytes - window.srcOffset, .dstOffset = offset};
            }
            const std::span<std::byte> room =
                transfer.mapped().subspan(window.srcOffset, halfBytes).subspan(offset - window.dstOffset);
            const auto rows = static_cast<std::uint32_t>(
                std::min<std::uint64_t>(weight.rows - row, room.size() / placement.stride));
            const std::span<const std::byte> stored =
                weight.stored.subspan(row * weight.rowBytes(), rows * weight.rowBytes());
            stageRows(weight, placement.stride, {row, row + rows}, room);
            if (weight.mapped) {
                releaseMappedPages(stored);
            }
            window.size = offset + rows * placement.stride - window.dstOffset;
            done += stored.size();
            row += rows;
        }
    }
    queue.waitFor(send());
}

} // namespace lamella::vulkan
