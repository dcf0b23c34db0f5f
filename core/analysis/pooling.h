#pragma once

#include "program/tap.h"

#include <cstdint>
#include <span>
#include <vector>

namespace lamella {

/// The value of largest magnitude in a cell, and where it stands.
struct Peak {
    float value = 0;
    std::uint32_t row = 0;
    std::uint32_t column = 0;
};

/// Values pooled into as many cells as there is room for. No outlier, NaN or infinity is lost.
struct PooledGrid {
    std::uint32_t rows = 0;
    std::uint32_t columns = 0;
    std::vector<Peak> cells;

    const Peak& at(std::uint32_t row, std::uint32_t column) const {
        return cells[std::size_t{row} * columns + column];
    }
    /// Of the cells in rows `[begin, end)`.
    std::vector<float> values(std::uint32_t begin, std::uint32_t end) const;
};

/// The items that cell `cell` of `cells` covers.
Range itemsOfCell(Range items, std::uint32_t cells, std::uint32_t cell);
/// The reverse: the cell that covers `item`.
std::uint32_t cellOfItem(Range items, std::uint32_t cells, std::uint32_t item);

/// Pools the `columns` of equally long `rows` into at most `maxRows` by `maxColumns` cells.
PooledGrid poolGrid(std::span<const std::span<const float>> rows, Range columns, std::uint32_t maxRows,
                    std::uint32_t maxColumns);
PooledGrid poolVector(std::span<const float> values, Range items, std::uint32_t maxCells);
/// The same cells, each with its highest value, as logits are read.
PooledGrid poolHighest(std::span<const float> values, Range items, std::uint32_t maxCells);

/// The magnitude that gets full colour: the values' 99th percentile. A cell that pools hundreds of values
/// nearly always holds one beyond that, so the scale rises until at most a tenth of the cells lie beyond it.
float stripScale(std::span<const float> values, const PooledGrid& pooled);

} // namespace lamella
