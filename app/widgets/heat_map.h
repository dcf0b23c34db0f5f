#pragma once

#include "analysis/pooling.h"
#include "session/trace.h"
#include "widgets/sketch.h"

#include <optional>

namespace lamella {

/// Rows of values as coloured cells, pooled by largest magnitude where there are more values than room.
struct HeatMap {
    enum class Shade : std::uint8_t {
        /// Full colour at the cells' 99th percentile, and paler beyond it.
        Signed,
        SignedByRow,
        /// Attention, by its square root.
        Weight,
    };

    std::vector<std::span<const float>> rows;
    Shade shade = Shade::Signed;
    /// A gap follows each group of this many rows.
    std::uint32_t group = 0;
    std::optional<std::uint32_t> markedRow;
    std::optional<std::uint32_t> markedColumn;
    /// Names a cell; its value is added.
    std::function<QString(const Peak&)> describe;
    std::function<void(const Peak&)> pick;
};

/// Where a heat map's values were drawn.
struct HeatLayout {
    QRectF box;
    Range view;
    std::uint32_t rows = 0;
    std::uint32_t cellRows = 0;
    std::uint32_t cellColumns = 0;
    std::uint32_t group = 0;

    QRectF cellRowBox(std::uint32_t cellRow) const;
    QRectF rowBox(std::uint32_t row) const;
    /// `column` must be in view.
    QRectF cellBox(std::uint32_t row, std::uint32_t column) const;
};

HeatLayout drawHeatMap(Sketch& sketch, const QRectF& box, const HeatMap& map);

/// Numbers as many rows as fit, to the left of the map, and always the marked one.
void drawRowNumbers(Sketch& sketch, const HeatLayout& layout, const QColor& color,
                    std::optional<std::uint32_t> marked);

std::vector<std::span<const float>> rowsOf(const TensorView& tensor);

} // namespace lamella
