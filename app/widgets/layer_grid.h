#pragma once

#include "analysis/pooling.h"
#include "widgets/sketch.h"

#include <optional>
#include <span>

namespace lamella {

/// Where a model's layers lie down a box, first at the top. Plots side by side share one.
struct LayerRows {
    QRectF box;
    Range view;

    double pitch() const { return box.height() / (view.end - view.begin); }
    /// A layer's slice of `column`, on whole pixels. The layer may be out of view.
    QRectF rowIn(const QRectF& column, std::uint32_t layer) const;
    std::uint32_t layerAt(double y) const;
};

/// Takes the layers' numbers from the left of `area`, and lets the wheel zoom over it where rows are short.
LayerRows takeLayerRows(Sketch& sketch, QRectF& area, std::uint32_t layers,
                        std::optional<std::uint32_t> marked);

/// A value for each layer and column, as coloured cells. Cells that share a pixel show the largest.
struct LayerGrid {
    /// Layer after layer.
    std::span<const float> values;
    std::uint32_t columns = 0;
    std::function<QRgb(float)> shade;
    /// A layer and a column.
    std::optional<std::pair<std::uint32_t, std::uint32_t>> marked;
    /// Draws on a cell; a `Peak`'s row is its layer. It is left out where cells are only a few pixels.
    std::function<void(const QRectF& cell, const Peak&)> decorate;
    /// Its box is filled in.
    std::function<Hint(const Peak&)> hint;
};

/// Fills `column` beside `rows`, and numbers the columns, if there are several, in the 14 pixels above it.
void drawLayerGrid(Sketch& sketch, const LayerRows& rows, const QRectF& column, const LayerGrid& grid);

/// Calls `label` for as many round numbers of `view` as fit, and always for the marked one.
/// Items are `pitch` apart, and a number needs `room`.
void numberAxis(Range view, double pitch, double room, std::optional<std::uint32_t> marked,
                const std::function<void(std::uint32_t, const QColor&)>& label);

/// The theme's text or panel colour, whichever reads better on `shade`.
QColor inkOn(QRgb shade);

} // namespace lamella
