#include "widgets/heat_map.h"

#include "analysis/statistics.h"
#include "widgets/vector_strip.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace lamella {
namespace {

constexpr double heatGroupGap = 4;
/// Cells this large are drawn apart from each other.
constexpr double heatTileSize = 6;

QRgb heatShade(HeatMap::Shade shade, float value, float scale) {
    if (shade == HeatMap::Shade::Weight) {
        return weightShade(value);
    }
    const QRgb color = signedShade(value, scale);
    return std::abs(value) > scale ? mixRgb(color, theme().text.rgb(), 0.45) : color;
}

void drawHeatCells(Sketch& sketch, const HeatLayout& layout, const PooledGrid& grid, HeatMap::Shade shade) {
    const auto scaleOf = [&](std::uint32_t begin, std::uint32_t end) {
        return magnitudePercentile(grid.values(begin, end), 0.99);
    };
    const float shared = shade == HeatMap::Shade::Signed ? scaleOf(0, grid.rows) : 1;
    const int gap = layout.box.width() / grid.columns >= heatTileSize ? 1 : 0;
    const QRect box = layout.box.toRect();
    std::vector<QRect> columns;
    columns.reserve(grid.columns);
    for (std::uint32_t column = 0; column < grid.columns; ++column) {
        columns.push_back(cellAcross(QRectF(0, 0, box.width(), 1), grid.columns, column).toRect());
    }
    QImage pixels(box.width(), 1, QImage::Format_RGB32);
    pixels.fill(theme().panel);
    for (std::uint32_t row = 0; row < grid.rows; ++row) {
        const float scale = shade == HeatMap::Shade::SignedByRow ? scaleOf(row, row + 1) : shared;
        auto* line = reinterpret_cast<QRgb*>(pixels.bits());
        for (std::uint32_t column = 0; column < grid.columns; ++column) {
            std::fill_n(line + columns[column].left(), columns[column].width() - gap,
                        heatShade(shade, grid.at(row, column).value, scale));
        }
        const QRect target = layout.cellRowBox(row).toRect();
        sketch.painter.drawImage(target.adjusted(0, 0, 0, target.height() >= heatTileSize ? -1 : 0), pixels);
    }
}

} // namespace

QRectF HeatLayout::cellRowBox(std::uint32_t cellRow) const {
    const std::uint32_t gaps = group > 0 ? (cellRows - 1) / group : 0;
    const std::uint32_t gapsAbove = group > 0 ? cellRow / group : 0;
    const double height = (box.height() - gaps * heatGroupGap) / cellRows;
    const double top = box.top() + cellRow * height + gapsAbove * heatGroupGap;
    return {box.left(), std::round(top), box.width(), std::round(top + height) - std::round(top)};
}

QRectF HeatLayout::rowBox(std::uint32_t row) const {
    return cellRowBox(cellOfItem({0, rows}, cellRows, row));
}

QRectF HeatLayout::cellBox(std::uint32_t row, std::uint32_t column) const {
    return cellAcross(rowBox(row), cellColumns, cellOfItem(view, cellColumns, column));
}

HeatLayout drawHeatMap(Sketch& sketch, const QRectF& box, const HeatMap& map) {
    const auto rows = static_cast<std::uint32_t>(map.rows.size());
    const auto columns = static_cast<std::uint32_t>(map.rows.front().size());
    const Range view =
        sketch.zoomed(box, columns, map.shade == HeatMap::Shade::Weight ? Zoom::Positions : Zoom::Values);
    const auto cellsIn = [](double length) { return static_cast<std::uint32_t>(std::max(length, 1.0)); };
    PooledGrid grid = poolGrid(map.rows, view, cellsIn(box.height() / 2), cellsIn(box.width() / 3));
    if (map.markedRow && grid.rows < rows) {
        // The marked row is never pooled with its neighbours, so that each of its values can be reached.
        std::size_t cell = std::size_t{cellOfItem({0, rows}, grid.rows, *map.markedRow)} * grid.columns;
        for (const Peak& peak : poolVector(map.rows[*map.markedRow], view, grid.columns).cells) {
            grid.cells[cell++] = {peak.value, *map.markedRow, peak.column};
        }
    }
    const bool hasRoomForGaps = map.group > 0 && box.height() / rows * map.group >= 4 * heatGroupGap;
    const HeatLayout layout{box,       view,         rows,
                            grid.rows, grid.columns, grid.rows == rows && hasRoomForGaps ? map.group : 0};
    drawHeatCells(sketch, layout, grid, map.shade);
    drawZoomThumb(sketch, box, view, columns);
    if (map.markedRow) {
        const QRectF row = layout.rowBox(*map.markedRow);
        sketch.outline(row.adjusted(-2, -1, 1, row.height() < heatTileSize ? 1 : 0), theme().text, 3);
        if (map.markedColumn && view.contains(*map.markedColumn)) {
            sketch.outline(layout.cellBox(*map.markedRow, *map.markedColumn).adjusted(-2, -3, 1, 2),
                           theme().text, 2, 1.5);
        }
    }
    sketch.spot(box, [layout, grid = std::move(grid), describe = map.describe,
                      pick = map.pick](QPointF point) {
        std::uint32_t row = 0;
        while (row + 1 < grid.rows && layout.cellRowBox(row + 1).top() <= point.y()) {
            ++row;
        }
        const Peak peak = grid.at(row, cellAtX(layout.box, grid.columns, point.x()));
        Hint hint{layout.cellBox(peak.row, peak.column), describe(peak) + " = " + preciseText(peak.value, 5)};
        if (grid.columns < layout.view.end - layout.view.begin) {
            hint.text += QObject::tr("\nThe largest in this cell; scroll to zoom");
        }
        if (pick) {
            hint.click = [pick, peak] { pick(peak); };
        }
        return hint;
    });
    return layout;
}

void drawRowNumbers(Sketch& sketch, const HeatLayout& layout, const QColor& color,
                    std::optional<std::uint32_t> marked) {
    constexpr double pitch = 10;
    const auto middle = [&](std::uint32_t row) { return layout.rowBox(row).center().y(); };
    const double crowding = layout.rows * (pitch + 1) / layout.box.height();
    const auto stride =
        crowding <= 1 ? 1 : std::bit_ceil(static_cast<std::uint32_t>(std::ceil(crowding * 1.2)));
    for (std::uint32_t row = 0; row < layout.rows; ++row) {
        const bool isClear =
            row % stride == 0 && (!marked || std::abs(middle(row) - middle(*marked)) >= pitch);
        if (row == marked || isClear) {
            sketch.text({layout.box.left() - 26, middle(row) - 6, 20, 12}, QString::number(row),
                        row == marked ? theme().accent : color, figureFont(10), Qt::AlignRight);
        }
    }
}

std::vector<std::span<const float>> rowsOf(const TensorView& tensor) {
    std::vector<std::span<const float>> rows;
    rows.reserve(tensor.rows);
    for (std::uint32_t row = 0; row < tensor.rows; ++row) {
        rows.push_back(tensor.row(row));
    }
    return rows;
}

} // namespace lamella
