#pragma once

#include "analysis/explanation.h"
#include "analysis/vocabulary_reading.h"
#include "block/block_state.h"
#include "block/walk.h"
#include "widgets/heat_map.h"
#include "widgets/sketch_parts.h"
#include "widgets/vector_strip.h"

// The pieces that the steps' views are put together from.
namespace lamella {

/// "mean 0.012 · rms 1.000".
QString meanAndRms(std::span<const float> values);
QString cellText(const TraceCell& cell);

/// Stands in for a topic with no answer: its problem, or else `waiting`.
void drawWaiting(Sketch& sketch, const QRectF& area, BlockState& state, Workings::Topic topic,
                 const QString& waiting);

/// The selected head's row of a tap, with the cursor's column marked. A click explains a value.
VectorStrip stripOf(BlockState& state, Tap tap);
/// Values that lie between two taps. A click explains the value of `tap` that they lead to.
VectorStrip stripToward(BlockState& state, Tap tap, const QString& name, std::span<const float> values);
/// Every head of a tap. A click explains a value.
HeatMap headMapOf(BlockState& state, Tap tap);

struct PlotRow {
    QString title;
    QString remark;
    VectorStrip strip;
    QColor color = theme().text;
};
/// Bar plots of equally long vectors, one under another, with one value marked in all.
void drawPlotRows(Sketch& sketch, QRectF area, const std::vector<PlotRow>& rows, std::uint32_t marked,
                  const QString& item = QObject::tr("dimension"));
/// Names the first and the last item in view, under a plot of `count` items.
void drawItemAxis(Sketch& sketch, const QRectF& box, const QString& item, std::size_t count);

/// Takes the room for `drawBadgeColumn` from the right of `area`; none until the heads have been scored.
QRectF takeBadgeColumn(QRectF& area, const BlockState& state);
/// Each head's badges, level with its row of a map.
void drawBadgeColumn(Sketch& sketch, const QRectF& column, const HeatLayout& layout, const BlockState& state);
/// Names the KV heads to the left of a map with a row for each query head.
void drawKvHeadNames(Sketch& sketch, const HeatLayout& layout, const BlockState& state);

/// Null while the cache is being read for it, under `topic`.
std::shared_ptr<const Explanation> explanationOf(BlockState& state, const TraceCell& cell,
                                                 Workings::Topic topic);
/// That of the selected score. While there is none, it says why in `area`.
std::shared_ptr<const Explanation> scoreToDraw(Sketch& sketch, const QRectF& area, BlockState& state);

} // namespace lamella
