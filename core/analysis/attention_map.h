#pragma once

#include "analysis/pooling.h"
#include "base/progress.h"
#include "program/probe.h"

#include <memory>
#include <span>
#include <vector>

namespace lamella {

/// Part of an attention map in square cells, each with the largest weight that it covers.
struct MapTile {
    /// Keeps a tile under a megabyte, however long the chat.
    static constexpr std::uint32_t mostCells = 256;

    MapTile(Range readers, Range sources);

    Range rows;
    Range columns;
    std::uint32_t cellSize;
    /// A cell that is wholly masked, or not yet worked out, holds a negative value.
    PooledGrid grid;

    /// `row` and `column` are positions inside the tile.
    const Peak& peakAt(std::uint32_t row, std::uint32_t column) const;
    void add(std::uint32_t row, std::uint32_t firstColumn, std::span<const float> weights);
};

/// One head's attention from every position to every other. It keeps the queries, the keys and each row's
/// softmax total, so its memory grows with the length and not with its square. Copies share those.
class AttentionMap {
public:
    /// `keys` has a row for each position. `window` is 0 for none. `hidings` are the layer's edits that hide
    /// positions.
    AttentionMap(std::vector<float> keys, std::uint32_t headDim, std::uint32_t window,
                 std::vector<Probe> hidings = {});

    std::uint32_t length() const { return overview_.rows.end; }
    /// How many rows have been added.
    std::uint32_t done() const { return bands_.empty() ? 0 : bands_.back()->rows.end; }
    const MapTile& overview() const { return overview_; }

    /// `queries` has a row for each of the next positions.
    void addRows(std::vector<float> queries, const Progress& progress = {});
    /// Works the weights out again, at the finest that fits a tile.
    MapTile tile(Range rows, Range columns, const Progress& progress = {}) const;

private:
    struct Band {
        Range rows;
        std::vector<float> queries;
        std::vector<float> logTotals;
    };

    std::vector<float> scoresOf(const Band& band, std::uint32_t row, Range columns) const;

    std::shared_ptr<const std::vector<float>> keys_;
    std::uint32_t headDim_;
    std::uint32_t window_;
    std::vector<Probe> hidings_;
    std::vector<std::shared_ptr<const Band>> bands_;
    MapTile overview_;
};

/// One head's rows, out of rows that hold every head.
std::vector<float> rowsOfHead(std::span<const float> rows, std::uint32_t heads, std::uint32_t headDim,
                              std::uint32_t head);

} // namespace lamella
