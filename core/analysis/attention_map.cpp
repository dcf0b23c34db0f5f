#include "attention_map.h"

#include "arithmetic_steps.h"
#include "base/arithmetic.h"
#include "statistics.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lamella {
namespace {

MapTile wholeTile(std::size_t length) {
    const Range all{0, static_cast<std::uint32_t>(length)};
    return {all, all};
}

} // namespace

MapTile::MapTile(Range readers, Range sources)
    : rows(readers), columns(sources),
      cellSize(ceilDiv(std::max({rows.end - rows.begin, columns.end - columns.begin, 1U}), mostCells)),
      grid{ceilDiv(rows.end - rows.begin, cellSize), ceilDiv(columns.end - columns.begin, cellSize)} {
    grid.cells.assign(std::size_t{grid.rows} * grid.columns, {.value = -1});
}

const Peak& MapTile::peakAt(std::uint32_t row, std::uint32_t column) const {
    return grid.at((row - rows.begin) / cellSize, (column - columns.begin) / cellSize);
}

void MapTile::add(std::uint32_t row, std::uint32_t firstColumn, std::span<const float> weights) {
    Peak* cells = &grid.cells[std::size_t{(row - rows.begin) / cellSize} * grid.columns];
    for (std::uint32_t index = 0; index < weights.size(); ++index) {
        Peak& peak = cells[(firstColumn + index - columns.begin) / cellSize];
        if (weights[index] > peak.value || std::isnan(weights[index])) {
            peak = {weights[index], row, firstColumn + index};
        }
    }
}

AttentionMap::AttentionMap(std::vector<float> keys, std::uint32_t headDim, std::uint32_t window,
                           std::vector<Probe> hidings)
    : keys_(std::make_shared<const std::vector<float>>(std::move(keys))), headDim_(headDim), window_(window),
      hidings_(std::move(hidings)), overview_(wholeTile(keys_->size() / headDim)) {}

std::vector<float> AttentionMap::scoresOf(const Band& band, std::uint32_t row, Range columns) const {
    const auto rowAt = [this](const std::vector<float>& rows, std::size_t index) {
        return std::span<const float>(rows.data() + index * headDim_, headDim_);
    };
    const std::span<const float> query = rowAt(band.queries, row - band.rows.begin);
    const float scale = 1 / std::sqrt(static_cast<float>(headDim_));
    std::vector<float> scores(columns.end - columns.begin);
    for (std::uint32_t column = columns.begin; column < columns.end; ++column) {
        scores[column - columns.begin] = quickDotProduct(query, rowAt(*keys_, column)) * scale;
    }
    for (const Probe& hiding : hidings_) {
        for (std::uint32_t column = std::max(columns.begin, hiding.positions.begin);
             column < std::min(columns.end, hiding.positions.end) && row - column >= hiding.reach; ++column) {
            scores[column - columns.begin] = -std::numeric_limits<float>::infinity();
        }
    }
    return scores;
}

void AttentionMap::addRows(std::vector<float> queries, const Progress& progress) {
    const Range rows{done(), done() + static_cast<std::uint32_t>(queries.size() / headDim_)};
    const auto band = std::make_shared<Band>(Band{rows, std::move(queries)});
    for (std::uint32_t row = rows.begin; row < rows.end; ++row) {
        progress.throwIfCancelled();
        const Range sight = positionsInSight(row, window_);
        std::vector<float> weights = scoresOf(*band, row, sight);
        const float highest = std::ranges::max(weights);
        double total = 0;
        for (float& weight : weights) {
            weight = std::exp(weight - highest);
            total += weight;
        }
        for (float& weight : weights) {
            weight /= static_cast<float>(total);
        }
        band->logTotals.push_back(static_cast<float>(highest + std::log(total)));
        overview_.add(row, sight.begin, weights);
    }
    bands_.push_back(band);
}

MapTile AttentionMap::tile(Range rows, Range columns, const Progress& progress) const {
    MapTile result(rows, columns);
    for (const auto& band : bands_) {
        for (std::uint32_t row = std::max(rows.begin, band->rows.begin);
             row < std::min(rows.end, band->rows.end); ++row) {
            progress.throwIfCancelled();
            const Range sight = positionsInSight(row, window_);
            const Range seen{std::max(sight.begin, columns.begin), std::min(sight.end, columns.end)};
            if (seen.begin < seen.end) {
                std::vector<float> weights = scoresOf(*band, row, seen);
                for (float& weight : weights) {
                    weight = std::exp(weight - band->logTotals[row - band->rows.begin]);
                }
                result.add(row, seen.begin, weights);
            }
        }
    }
    return result;
}

std::vector<float> rowsOfHead(std::span<const float> rows, std::uint32_t heads, std::uint32_t headDim,
                              std::uint32_t head) {
    std::vector<float> own;
    for (std::size_t at = std::size_t{head} * headDim; at < rows.size(); at += std::size_t{heads} * headDim) {
        const std::span<const float> row = rows.subspan(at, headDim);
        own.insert(own.end(), row.begin(), row.end());
    }
    return own;
}

} // namespace lamella
