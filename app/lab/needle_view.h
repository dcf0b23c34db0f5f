#pragma once

#include "analysis/needle_results.h"
#include "widgets/sketch.h"

#include <functional>
#include <optional>

namespace lamella {

/// What the map and the selected cell are drawn from, and what their clicks do.
struct NeedleView {
    /// Null until one is open.
    std::shared_ptr<const Model> model;
    NeedleGrid grid;
    NeedleResults results;
    /// One of the grid's cases.
    NeedleCase selected;
    std::function<void(const NeedleCase&)> select;
    /// Opens the selected case as a chat. With a head's rank, it also shows that head on the Block page.
    std::function<void(std::optional<std::size_t>)> open;
};

void drawNeedleMap(Sketch& sketch, QRectF area, const NeedleView& view);
void drawNeedleCell(Sketch& sketch, QRectF area, const NeedleView& view);

/// "0%", "12.5%".
QString needleDepthText(double depth);
/// "1,024 tokens, 50% deep".
QString needlePlaceText(const NeedleCase& asked);
/// "12 of 25 found".
QString needleTallyText(const NeedleTally& tally);
/// A tick or a cross, so that colour is not the only sign.
void drawNeedleVerdict(Sketch& sketch, QPointF centre, bool found, const QColor& color);

} // namespace lamella
