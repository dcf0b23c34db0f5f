#include "backend/cpu/host_weights.h"

#include <algorithm>

namespace lamella::cpu {
namespace {

constexpr std::uint64_t loadedAtOnce = 16U << 20U;

Matrix asStored(const Weight& weight) {
    return {weight.stored.data(), panelRows * weight.rowBytes(), weight.rows,
            weight.columns,       weight.pairedHeadDim,          weight.type};
}

void fetchInPlace(const Weight& weight, ThreadPool& pool, const Progress& progress) {
    pool.run(ceilDiv(weight.bytes(), loadedAtOnce), [&](std::uint64_t piece) {
        const std::uint64_t first = piece * loadedAtOnce;
        if (!progress.stop.stop_requested()) {
            fetchMappedPages(weight.stored.subspan(first, std::min(loadedAtOnce, weight.bytes() - first)));
        }
    });
}

/// A piece at a time, so that the file's pages and their copy are not resident together.
void packPanels(const Weight& weight, std::byte* panels, std::uint64_t stride, ThreadPool& pool,
                const Progress& progress) {
    const Matrix stored = asStored(weight);
    const std::uint32_t tiles = ceilDiv(weight.rows, panelRows);
    const std::uint32_t pieceTiles = std::max<std::uint64_t>(loadedAtOnce / stride, pool.size());
    for (std::uint32_t first = 0; first < tiles; first += pieceTiles) {
        progress.throwIfCancelled();
        const std::uint32_t end = std::min(first + pieceTiles, tiles);
        pool.run(end - first, [&](std::uint32_t index) {
            packPanel(weight.type, stored.tile(first + index).rows, weight.columns,
                      panels + (first + index) * stride);
        });
        if (weight.mapped) {
            releaseMappedPages(weight.stored.first(std::min(end * stored.tileBytes, weight.bytes())));
        }
    }
}

} // namespace

WeightTile Matrix::tile(std::uint32_t index) const {
    WeightTile tile;
    tile.type = type;
    tile.columns = columns;
    tile.panel = inPanels ? bytes + index * tileBytes : nullptr;
    const std::uint32_t first = index * panelRows;
    // Dividing for each row would take as long as reading a short one.
    std::uint32_t inHead = pairedHeadDim == 0 ? 0 : first % pairedHeadDim;
    for (std::uint32_t row = 0; !inPanels && row < panelRows; ++row) {
        const std::uint32_t output = first + row;
        const std::uint32_t stored =
            pairedHeadDim == 0 ? output : output - inHead + pairedIndex(inHead, pairedHeadDim);
        tile.rows[row] = bytes + std::min(stored, rows - 1) * (tileBytes / panelRows);
        inHead = inHead + 1 == pairedHeadDim ? 0 : inHead + 1;
    }
    if (!inPanels && first + panelRows < rows) {
        tile.below = {bytes + (index + 1) * tileBytes,
                      std::min(panelRows, rows - first - panelRows) * (tileBytes / panelRows)};
    }
    return tile;
}

HostWeights::HostWeights(const MemoryPlan& plan, std::span<const Weight> weights, ThreadPool& pool,
                         const Progress& progress)
    : blocks_(plan.weightBlocks.begin(), plan.weightBlocks.end()) {
    for (const HostMemory& block : blocks_) {
        heldBytes_ += block.size();
    }
    std::uint64_t done = 0;
    for (std::size_t index = 0; index < weights.size(); ++index) {
        const Weight& weight = weights[index];
        const WeightPlacement& placement = plan.weights[index];
        std::byte* copy = placement.inPlace ? nullptr : blocks_[placement.block].data() + placement.offset;
        Matrix& matrix = matrices_.emplace_back(asStored(weight));
        if (placement.inPlace) {
            heldBytes_ += weight.bytes();
            if (weight.mapped) {
                fetchInPlace(weight, pool, progress);
            }
        } else if (weight.isVector) {
            std::ranges::copy(weight.decodeRow(0), reinterpret_cast<float*>(copy));
            matrix.bytes = copy;
        } else {
            packPanels(weight, copy, placement.stride, pool, progress);
            matrix = {copy, placement.stride, weight.rows, weight.columns, 0, weight.type, true};
        }
        progress.throwIfCancelled();
        progress.report(done += weight.bytes(), plan.weightBytes);
    }
}

} // namespace lamella::cpu
