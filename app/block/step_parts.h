#pragma once

#include "analysis/explained_sum.h"
#include "block/block_state.h"
#include "widgets/heat_map.h"
#include "widgets/vector_strip.h"

// The pieces that the steps' views are put together from.
namespace lamella {

inline constexpr double tableRowHeight = 20;

/// A formula's symbol in its colour.
QString inked(const QString& symbol, const QColor& color);
/// "mean 0.012 · rms 1.000".
QString meanAndRms(std::span<const float> values);

/// Takes a heading from the top of `area`, with a quiet remark at its right.
void takeHeading(Sketch& sketch, QRectF& area, const QString& title, const QString& remark = {},
                 const QColor& color = theme().text);
/// Takes a card from the foot of `area`, and returns the room inside it.
QRectF takeCard(Sketch& sketch, QRectF& area, double height, const QString& title,
                const QString& remark = {});
/// Takes a row of figures, each over its caption, from the top of `area`.
void takeFigures(Sketch& sketch, QRectF& area, const std::vector<std::pair<QString, QString>>& figures);

struct PlotRow {
    QString title;
    QString remark;
    VectorStrip strip;
    QColor color = theme().text;
};
/// Bar plots of equally long vectors, one under another, with one value marked in all.
void drawPlotRows(Sketch& sketch, QRectF area, const std::vector<PlotRow>& rows, BlockState& state,
                  BlockState::Pick pick, std::uint32_t marked);
/// Names the first and the last item in view, under a plot of `count` items.
void drawItemAxis(Sketch& sketch, const QRectF& box, const QString& item, std::size_t count);

/// Names the KV heads to the left of a map with a row for each query head.
void drawKvHeadNames(Sketch& sketch, const HeatLayout& layout, const BlockState& state);

/// The `count` strongest values' indices, with the picked one in the last place if it is not among them.
std::vector<std::uint32_t> strongestWith(std::span<const float> values, std::size_t count,
                                         std::uint32_t picked);
std::uint32_t pickedOrStrongest(const BlockState& state, BlockState::Pick pick,
                                std::span<const float> values);

/// A table of figures with a row for each of the strongest `ranking` values that fit. A click picks a row.
struct ValueTable {
    QStringList headings;
    std::span<const float> ranking;
    std::function<QStringList(std::uint32_t index)> row;
    std::uint32_t marked = 0;
    std::function<void(std::uint32_t index)> pick;
};
void drawValueTable(Sketch& sketch, QRectF area, const ValueTable& table);
std::function<void(std::uint32_t)> picker(BlockState& state, BlockState::Pick pick);

/// "Explain this number": two vectors, their products, and the largest of those in a sum that adds up.
struct SumNames {
    QString left;
    QColor leftColor;
    QString right;
    QColor rightColor;
    QString total;
};
void drawExplainedSum(Sketch& sketch, QRectF area, const ExplainedSum& sum, const SumNames& names);

} // namespace lamella
