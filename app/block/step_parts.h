#pragma once

#include "analysis/explanation.h"
#include "analysis/vocabulary_reading.h"
#include "block/block_state.h"
#include "block/walk.h"
#include "widgets/heat_map.h"
#include "widgets/vector_strip.h"

// The pieces that the steps' views are put together from.
namespace lamella {

/// A formula's symbol in its colour.
QString inked(const QString& symbol, const QColor& color);
/// "mean 0.012 · rms 1.000".
QString meanAndRms(std::span<const float> values);
QString cellText(const TraceCell& cell);

/// Takes a heading from the top of `area`, with a quiet remark at its right if there is room for one.
void takeHeading(Sketch& sketch, QRectF& area, const QString& title, const QString& remark = {},
                 const QColor& color = theme().text);
/// Takes a tab for each title from the left of `row`.
void takeTabs(Sketch& sketch, QRectF& row, const QStringList& titles, qsizetype shown,
              const std::function<void(qsizetype)>& show);
/// At the right of `row`, unless it would be cut short.
void drawRemark(Sketch& sketch, const QRectF& row, const QString& remark);
/// Takes a row of figures, each over its caption, from the top of `area`.
void takeFigures(Sketch& sketch, QRectF& area, const std::vector<std::pair<QString, QString>>& figures);
/// Stands in the middle of `area` for what cannot be shown.
void drawMessage(Sketch& sketch, const QRectF& area, const QString& message);
/// The same for a topic with no answer: its problem, or else `waiting`.
void drawWaiting(Sketch& sketch, const QRectF& area, BlockState& state, Workings::Topic topic,
                 const QString& waiting);
/// A bar from the left of `box`, over `share` of its width.
void drawShareBar(Sketch& sketch, const QRectF& box, double share, const QColor& color);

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

/// Names the KV heads to the left of a map with a row for each query head.
void drawKvHeadNames(Sketch& sketch, const HeatLayout& layout, const BlockState& state);

/// As many rows as fit, all of one height.
struct TableRows {
    std::size_t count = 0;
    double height = 0;
};
TableRows tableRowsIn(const QRectF& area, std::size_t most = SIZE_MAX);
/// Tints the row if it is the marked one, and makes it answer a click.
void markTableRow(Sketch& sketch, const QRectF& row, bool isMarked, std::function<void()> click,
                  const QString& hint = {});

/// Null while the cache is being read for it, under `topic`.
std::shared_ptr<const Explanation> explanationOf(BlockState& state, const TraceCell& cell,
                                                 Workings::Topic topic);

} // namespace lamella
