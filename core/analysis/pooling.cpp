#include "pooling.h"

#include "statistics.h"

#include <algorithm>

namespace lamella {

std::vector<float> PooledGrid::values(std::uint32_t begin, std::uint32_t end) const {
    const auto peaks =
        std::span(cells).subspan(std::size_t{begin} * columns, std::size_t{end - begin} * columns);
    std::vector<float> result(peaks.size());
    std::ranges::transform(peaks, result.begin(), &Peak::value);
    return result;
}

Range itemsOfCell(Range items, std::uint32_t cells, std::uint32_t cell) {
    const std::uint64_t count = items.end - items.begin;
    const auto edge = [&](std::uint32_t at) {
        return items.begin + static_cast<std::uint32_t>(count * at / cells);
    };
    return {edge(cell), edge(cell + 1)};
}

std::uint32_t cellOfItem(Range items, std::uint32_t cells, std::uint32_t item) {
    const std::uint64_t through = item - items.begin + 1;
    return static_cast<std::uint32_t>((through * cells - 1) / (items.end - items.begin));
}

PooledGrid poolGrid(std::span<const std::span<const float>> rows, Range columns, std::uint32_t maxRows,
                    std::uint32_t maxColumns) {
    columns.end = rows.empty() ? 0 : std::min(columns.end, static_cast<std::uint32_t>(rows.front().size()));
    if (columns.begin >= columns.end) {
        return {};
    }
    const Range allRows{0, static_cast<std::uint32_t>(rows.size())};
    PooledGrid grid{std::clamp(maxRows, 1U, allRows.end),
                    std::clamp(maxColumns, 1U, columns.end - columns.begin)};
    grid.cells.reserve(std::size_t{grid.rows} * grid.columns);
    for (std::uint32_t cellRow = 0; cellRow < grid.rows; ++cellRow) {
        const Range down = itemsOfCell(allRows, grid.rows, cellRow);
        for (std::uint32_t cellColumn = 0; cellColumn < grid.columns; ++cellColumn) {
            const Range across = itemsOfCell(columns, grid.columns, cellColumn);
            // The rank sits above the inverted column, so one maximum finds both with no branch to
            // mispredict.
            std::uint64_t best = 0;
            Peak peak;
            for (std::uint32_t row = down.begin; row < down.end; ++row) {
                const float* values = rows[row].data();
                std::uint64_t inRow = 0;
                for (std::uint32_t column = across.begin; column < across.end; ++column) {
                    inRow = std::max(inRow, std::uint64_t{magnitudeRank(values[column])} << 32U | ~column);
                }
                if (inRow > best) {
                    best = inRow;
                    const auto column = ~static_cast<std::uint32_t>(best);
                    peak = {values[column], row, column};
                }
            }
            grid.cells.push_back(peak);
        }
    }
    return grid;
}

PooledGrid poolVector(std::span<const float> values, Range items, std::uint32_t maxCells) {
    return poolGrid({&values, 1}, items, 1, maxCells);
}

PooledGrid poolHighest(std::span<const float> values, Range items, std::uint32_t maxCells) {
    PooledGrid grid = poolVector(values, items, maxCells);
    items.end = std::min(items.end, static_cast<std::uint32_t>(values.size()));
    for (std::uint32_t cell = 0; cell < grid.columns; ++cell) {
        Peak& peak = grid.cells[cell];
        const Range across = itemsOfCell(items, grid.columns, cell);
        for (std::uint32_t column = across.begin; column < across.end; ++column) {
            if (values[column] > peak.value) {
                peak = {values[column], 0, column};
            }
        }
    }
    return grid;
}

float stripScale(std::span<const float> values, const PooledGrid& pooled) {
    const bool isPooled = pooled.cells.size() < values.size();
    const float scale = std::max(magnitudePercentile(values, 0.99),
                                 isPooled ? magnitudePercentile(pooled.values(0, pooled.rows), 0.9) : 0);
    return scale > 0 ? scale : magnitudePercentile(values, 1);
}

} // namespace lamella
