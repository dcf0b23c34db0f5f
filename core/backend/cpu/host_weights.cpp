#include "backend/cpu/host_weights.h"

#include <algorithm>

namespace lamella::cpu {
namespace {

std::array<const std::byte*, panelRows> storedRowsOf(const Weight& weight, std::uint32_t tile) {
    const std::uint64_t rowBytes = weight.rowBytes();
    std::array<const std::byte*, panelRows> rows{};
    for (std::uint32_t row = 0; row < panelRows; ++row) {
        const std::uint32_t output = std::min(tile * panelRows + row, weight.rows - 1);
        rows[row] = weight.stored.data() +
                    (weight.pairedHeadDim == 0 ? output : weight.storedIndex(output)) * rowBytes;
    }
    return rows;
}

} // namespace

HostWeights::HostWeights(const MemoryPlan& plan, std::span<const Weight> weights, ThreadPool& pool,
                         const Progress& progress)
    : weights_(weights.begin(), weights.end()), blocks_(plan.weightBlocks.begin(), plan.weightBlocks.end()) {
    for (const WeightPlacement& placement : plan.weights) {
        copies_.push_back(placement.inPlace ? nullptr : blocks_[placement.block].data() + placement.offset);
        panelBytes_.push_back(placement.stride);
    }
    std::uint64_t done = 0;
    for (WeightIndex index = 0; index < weights_.size(); ++index) {
        const Weight& weight = weights_[index];
        if (weight.isVector) {
            std::ranges::copy(weight.decodeRow(0), reinterpret_cast<float*>(copies_[index]));
        } else if (copies_[index] == nullptr) {
            if (weight.mapped && !weight.lookupOnly) {
                constexpr std::uint64_t pieceBytes = 8U << 20U;
                pool.run(ceilDiv(weight.bytes(), pieceBytes), [&](std::uint64_t piece) {
                    const std::uint64_t first = piece * pieceBytes;
                    fetchMappedPages(
                        weight.stored.subspan(first, std::min(pieceBytes, weight.bytes() - first)));
                });
            }
        } else {
            // A piece at a time, so that the file's pages and their copy are not resident together.
            constexpr std::uint64_t pieceBytes = 16U << 20U;
            const std::uint32_t tiles = ceilDiv(weight.rows, panelRows);
            const std::uint32_t pieceTiles =
                std::max<std::uint64_t>(pieceBytes / panelBytes_[index], pool.size());
            for (std::uint32_t first = 0; first < tiles; first += pieceTiles) {
                progress.throwIfCancelled();
                const std::uint32_t end = std::min(first + pieceTiles, tiles);
                pool.run(end - first, [&](std::uint32_t tile) { prepareTile(index, first + tile); });
                if (weight.mapped) {
                    releaseMappedPages(
                        weight.stored.first(std::min(end * panelRows, weight.rows) * weight.rowBytes()));
                }
            }
        }
        progress.throwIfCancelled();
        progress.report(done += weight.bytes(), plan.weightBytes);
    }
}

void HostWeights::prepareTile(WeightIndex index, std::uint32_t tile) const {
    const Weight& weight = weights_[index];
    packPanel(weight.type, storedRowsOf(weight, tile), weight.columns,
              copies_[index] + tile * panelBytes_[index]);
}

WeightTile HostWeights::tile(WeightIndex index, std::uint32_t tile) const {
    const Weight& weight = weights_[index];
    if (copies_[index] == nullptr) {
        return {.type = weight.type, .columns = weight.columns, .rows = storedRowsOf(weight, tile)};
    }
    return {
        .type = weight.type, .columns = weight.columns, .panel = copies_[index] + tile * panelBytes_[index]};
}

std::uint64_t HostWeights::heldBytes() const {
    std::uint64_t bytes = 0;
    for (const HostMemory& block : blocks_) {
        bytes += block.size();
    }
    for (std::size_t index = 0; index < weights_.size(); ++index) {
        bytes += copies_[index] == nullptr ? weights_[index].bytes() : 0;
    }
    return bytes;
}

} // namespace lamella::cpu
