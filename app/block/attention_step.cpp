#include "block/step_parts.h"
#include "block/steps.h"

#include "analysis/statistics.h"

#include <algorithm>
#include <cmath>

namespace lamella {
namespace {

/// Names the positions that the selected head weighs most, where their names do not collide.
void drawPositionNames(Sketch& sketch, const QRectF& axis, const HeatLayout& layout,
                       const BlockState& state) {
    std::vector<std::uint32_t> positions = strongest(state.at(Tap::Pattern).row(state.head()), 6);
    positions.insert(positions.begin(), state.source());
    positions.insert(positions.end(), {layout.view.end - 1, layout.view.begin});
    std::vector<QRectF> taken;
    const QFont font = textFont(11);
    for (const std::uint32_t position : positions) {
        if (!layout.view.contains(position)) {
            continue;
        }
        const QString name = state.labelAt(position);
        const double x = std::floor(layout.cellBox(0, position).center().x());
        const double width = std::min(textWidth(name, font), 96.0);
        const QRectF box(std::clamp(x - width / 2, axis.left(), axis.right() - width), axis.top() + 5, width,
                         axis.height() - 5);
        if (std::ranges::none_of(taken, [&](const QRectF& other) { return other.intersects(box); })) {
            taken.push_back(box.adjusted(-6, 0, 6, 0));
            sketch.fill({x, axis.top() + 2, 1, 3}, theme().quiet);
            sketch.word(box, name, position == state.source() ? theme().text : theme().quiet, font);
        }
    }
}

void markOutsideWindow(Sketch& sketch, const HeatLayout& layout, const BlockState& state) {
    const std::uint32_t end = std::min(state.firstSource(), layout.view.end);
    if (end <= layout.view.begin) {
        return;
    }
    QRectF hidden = layout.box;
    hidden.setRight(end == layout.view.end ? hidden.right() : layout.cellBox(0, end).left());
    sketch.hatch(hidden);
    const QString caption = QObject::tr("outside the window");
    QRectF box(0, 0, textWidth(caption, textFont(12)) + 2 * gridUnit, 22);
    if (box.width() < hidden.width()) {
        box.moveCenter(hidden.center());
        sketch.fill(box, theme().panel, 5);
        sketch.text(box, caption, theme().quiet, textFont(12), Qt::AlignHCenter);
    }
}

void drawAllHeads(Sketch& sketch, QRectF area, BlockState& state) {
    takeLeft(area, 60);
    const QRectF badges = takeBadgeColumn(area, state);
    const QRectF axis = takeBottom(area, 19);
    HeatMap map = headMapOf(state, Tap::Pattern);
    map.shade = HeatMap::Shade::Weight;
    map.markedColumn = state.source();
    map.describe = [&state, name = map.describe](const Peak& peak) {
        return name(peak) + ", " + state.labelAt(peak.column);
    };
    const HeatLayout layout = drawHeatMap(sketch, area.adjusted(0, 1, 0, 0), map);
    markOutsideWindow(sketch, layout, state);
    drawRowNumbers(sketch, layout, theme().query, state.head());
    drawKvHeadNames(sketch, layout, state);
    drawBadgeColumn(sketch, badges, layout, state);
    drawPositionNames(sketch, axis, layout, state);
}

void drawTopPositions(Sketch& sketch, QRectF area, BlockState& state) {
    const std::span<const float> weights = state.at(Tap::Pattern).row(state.head());
    const std::span<const float> scores = state.at(Tap::Scores).row(state.head());
    const double tokenWidth = std::floor(area.width() * 0.24);
    // Returns the room left for a bar.
    const auto drawCells = [&](QRectF row, const QStringList& cells, bool isHeading) {
        const QColor color = isHeading ? theme().quiet : theme().text;
        const QFont figures = isHeading ? textFont(11) : figureFont(12);
        sketch.text(takeLeft(row, 60), cells[0], theme().quiet, figures);
        sketch.word(takeLeft(row, tokenWidth), cells[1], color, textFont(isHeading ? 11 : 13));
        sketch.text(takeLeft(row, 64, 28), cells[2], color, figures, Qt::AlignRight);
        sketch.text(isHeading ? row : takeRight(row, 52), cells[3], color, figures,
                    isHeading ? Qt::AlignLeft : Qt::AlignRight);
        return row;
    };
    drawCells(takeTop(area, 18),
              {QObject::tr("Position"), QObject::tr("Token"), QObject::tr("Score"), QObject::tr("Weight")},
              true);
    const std::uint32_t source = state.source();
    const TableRows rows = tableRowsIn(area);
    const TraceCell explained = state.cursor().cell();
    for (const std::uint32_t position : strongestWith(weights, rows.count, source)) {
        const QRectF row = takeTop(area, rows.height);
        const auto explainer = [&cursor = state.cursor(), position](Tap tap) {
            return [&cursor, position, tap] { cursor.explain(cursor.cellAt(tap, position)); };
        };
        markTableRow(sketch, row, position == source, explainer(Tap::Scores));
        const QRectF score(row.left() + 64 + tokenWidth, row.top(), 66, row.height());
        const QRectF weight(row.right() - 48, row.top(), 53, row.height());
        sketch.spot({.box = weight, .click = explainer(Tap::Pattern)});
        if (position == source && infoOf(explained.at.tap).columns == Axis::Positions) {
            sketch.outline(explained.at.tap == Tap::Scores ? score : weight, theme().quiet);
        }
        const QRectF bar = drawCells(row,
                                     {QString::number(position), state.labelAt(position),
                                      figureText(scores[position]), figureText(weights[position])},
                                     false);
        drawShareBar(sketch, bar, weights[position], theme().accent);
    }
}

void drawAttention(Sketch& sketch, QRectF area, BlockState& state) {
    using View = BlockState::AttentionView;
    const View view = state.attentionView();
    QRectF row = takeTop(area, 21, 7);
    takeTabs(sketch, row,
             {QObject::tr("All heads"), QObject::tr("Scores and softmax"), QObject::tr("Full map")},
             static_cast<qsizetype>(view),
             [&state](qsizetype index) { state.setAttentionView(static_cast<View>(index)); });
    drawRemark(sketch, row,
               view == View::FullMap ? QObject::tr("scroll to zoom, drag to pan")
                                     : QObject::tr("click a cell to explain it"));
    if (view == View::FullMap) {
        drawFullMap(sketch, area, state);
    } else if (view == View::OneHead) {
        drawOneHead(sketch, area, state);
    } else {
        drawTopPositions(sketch, takeBottom(area, area.height() * 0.38, 2), state);
        drawAllHeads(sketch, area, state);
    }
}

} // namespace

StepPage attentionStep(BlockState& state) {
    const std::uint32_t source = state.source();
    QString worked = QObject::tr("s = %1:  score %2  →  A = %3")
                         .arg(source)
                         .arg(figureText(state.at(Tap::Scores).row(state.head())[source]),
                              figureText(state.at(Tap::Pattern).row(state.head())[source]));
    if (const auto parts = state.headParts()) {
        worked += QObject::tr("     z adds %1 to the logit").arg(signedText(parts->pushes[state.head()]));
    }
    const QString keys = state.window() == 0
                             ? QObject::tr("every key in the cache")
                             : QObject::tr("the last %1 keys, this layer’s window").arg(state.window());
    return {
        QObject::tr("Attention, head %1").arg(state.head()),
        QObject::tr("The head compares this token’s query with %1. Softmax turns the scores into "
                    "weights that sum to 1, and the head returns that mix of the cached values.")
            .arg(keys),
        QString(
            "A<sub>s</sub> = softmax<sub>s</sub>( %1 · %2 / √%4 )        z = Σ<sub>s</sub> A<sub>s</sub> %3")
            .arg(inked("q′", theme().query), inked("k′<sub>s</sub>", theme().key),
                 inked("v<sub>s</sub>", theme().value), QString::number(state.spec().headDim)),
        worked,
        [&state](Sketch& sketch, QRectF area) { drawAttention(sketch, area, state); },
        {},
        state.showsFullMap()};
}

} // namespace lamella
