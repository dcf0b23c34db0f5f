#pragma once

#include "widgets/sketch.h"

#include <optional>
#include <span>

namespace lamella {

/// A vector from left to right. Values that share a cell show the one of largest magnitude, and a mark stands
/// over those beyond the scale. Hovering gives a cell's index and value, and the vector's range.
struct VectorStrip {
    QString name;
    std::span<const float> values;
    /// The magnitude at full colour or height; by default the 99th percentile.
    std::optional<float> scale;
    std::optional<std::uint32_t> marked;
    std::function<void(std::uint32_t index)> pick;
    bool zoomable = true;
    /// Keeps the zero line in the middle, so that bar plots of one scale can be compared.
    bool centred = false;
    /// For bars of weights; activations take the colour of their sign.
    std::optional<QColor> barColor;
    /// Names a value, where `name` and its index are not enough.
    std::function<QString(std::uint32_t index)> describe;
    /// Bars that are numbered where there is room, most important first.
    std::vector<std::uint32_t> numbered;
    /// Values that share a cell show the highest, not the one of largest magnitude.
    bool poolsHighest = false;
    Zoom zoom = Zoom::Values;
};

/// As coloured cells, in a frame of `edge`.
void drawStrip(Sketch& sketch, const QRectF& box, const VectorStrip& strip,
               const QColor& edge = theme().line);
/// As bars about a zero line.
void drawBars(Sketch& sketch, const QRectF& box, const VectorStrip& strip);

/// A thumb along the foot of a plot that shows only `view` of its `count` items.
void drawZoomThumb(Sketch& sketch, const QRectF& box, Range view, std::size_t count);

/// `value / scale`, held within -1 and 1 so that it can be drawn. NaN gives 1.
double reachOf(double value, double scale);
/// Blue or orange; NaN and infinity take the text's colour.
QColor signColor(double value);
/// `signColor`, faded by how far `value` is from `scale`.
QRgb signedShade(float value, float scale);

/// Cell `index` of `count` across `box`, on whole pixels; and the cell at `x`.
QRectF cellAcross(const QRectF& box, std::uint32_t count, std::uint32_t index);
std::uint32_t cellAtX(const QRectF& box, std::uint32_t count, double x);

/// Attention, by its square root.
QRgb weightShade(float weight);

/// `blend` for maps of many thousand cells.
QRgb mixRgb(QRgb from, QRgb to, double amount);

} // namespace lamella
