#include "block/step_parts.h"
#include "block/steps.h"

#include "analysis/statistics.h"
#include "widgets/heat_map.h"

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
            sketch.text(box, name, position == state.source() ? theme().text : theme().quiet, font);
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
    sketch.painter.fillRect(hidden, QBrush(theme().line, Qt::BDiagPattern));
    const QString caption = QObject::tr("outside the window");
    QRectF box(0, 0, textWidth(caption, textFont(12)) + 2 * gridUnit, 22);
    if (box.width() < hidden.width()) {
        box.moveCenter(hidden.center());
        sketch.fill(box, theme().panel, 5);
        sketch.text(box, caption, theme().quiet, textFont(12), Qt::AlignHCenter);
    }
}

void drawAllHeads(Sketch& sketch, QRectF area, BlockState& state) {
    takeHeading(sketch, area, QObject::tr("Where all heads look"),
                QObject::tr("click a cell to explain its score"));
    takeLeft(area, 60);
    const QRectF axis = takeBottom(area, 19);
    const HeatLayout layout =
        drawHeatMap(sketch, area.adjusted(0, 1, 0, 0),
                    {.rows = rowsOf(state.at(Tap::Pattern)),
                     .shade = HeatMap::Shade::Weight,
                     .group = state.spec().headsPerKvHead(),
                     .markedRow = state.head(),
                     .markedColumn = state.source(),
                     .describe =
                         [&state](const Peak& peak) {
                             return QObject::tr("Head %1, position %2 (%3): weight")
                                 .arg(QString::number(peak.row), QString::number(peak.column),
                                      state.labelAt(peak.column));
                         },
                     .pick =
                         [&state](const Peak& peak) {
                             state.selection().setHead(peak.row);
                             state.selection().setSource(peak.column);
                         }});
    markOutsideWindow(sketch, layout, state);
    drawRowNumbers(sketch, layout, theme().query, state.head());
    drawKvHeadNames(sketch, layout, state);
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
        sketch.text(takeLeft(row, tokenWidth), cells[1], color, textFont(isHeading ? 11 : 13));
        sketch.text(takeLeft(row, 64, 28), cells[2], color, figures, Qt::AlignRight);
        sketch.text(isHeading ? row : takeRight(row, 52), cells[3], color, figures,
                    isHeading ? Qt::AlignLeft : Qt::AlignRight);
        return row;
    };
    drawCells(takeTop(area, 18),
              {QObject::tr("Position"), QObject::tr("Token"), QObject::tr("Score"), QObject::tr("Weight")},
              true);
    const std::uint32_t source = state.source();
    const double rows = std::max(std::floor(area.height() / tableRowHeight), 1.0);
    const double height = area.height() / rows;
    for (const std::uint32_t position : strongestWith(weights, static_cast<std::size_t>(rows), source)) {
        const QRectF row = takeTop(area, height);
        sketch.spot({.box = row.adjusted(-6, 0, 6, 0),
                     .click = [&state, position] { state.selection().setSource(position); }});
        if (position == source) {
            sketch.fill(row.adjusted(-6, 0, 6, 0), theme().card, 5);
            sketch.outline({row.left() + 64 + tokenWidth, row.top(), 66, row.height()}, theme().quiet);
        }
        const QRectF bar = drawCells(row,
                                     {QString::number(position), state.labelAt(position),
                                      figureText(scores[position]), figureText(weights[position])},
                                     false);
        sketch.fill({bar.left(), std::round(bar.center().y()) - 5,
                     std::max(1.5, bar.width() * reachOf(weights[position], 1)), 10},
                    theme().accent, 2.5);
    }
}

void takeScoreCard(Sketch& sketch, QRectF& area, double height, const BlockState& state) {
    const std::uint32_t source = state.source();
    const QString origin = source == state.trace().position
                               ? QObject::tr("with this token’s own key, KV head %1").arg(state.kvHead())
                               : QObject::tr("from KV head %1, cache row %2").arg(state.kvHead()).arg(source);
    const float score = state.at(Tap::Scores).row(state.head())[source];
    const QRectF card =
        takeCard(sketch, area, height, QObject::tr("Explain this number: %1").arg(figureText(score)),
                 QObject::tr("%1 products, %2").arg(state.spec().headDim).arg(origin));
    const bool isMasked = source < state.firstSource();
    if (isMasked || state.sourceKey().empty()) {
        sketch.text(card,
                    isMasked
                        ? QObject::tr("This position lies outside the sliding window, so it gets no weight.")
                        : QObject::tr("Reading the key from the cache…"),
                    theme().quiet, textFont(12), Qt::AlignHCenter);
        return;
    }
    drawExplainedSum(sketch, card,
                     explainScore(state.trace(), state.layer(), state.head(), source, state.sourceKey()),
                     {"q", theme().query, "k", theme().key, QObject::tr("score")});
}

} // namespace

StepPage attentionStep(BlockState& state) {
    const std::uint32_t source = state.source();
    QString worked = QObject::tr("s = %1:  score %2  →  A = %3")
                         .arg(source)
                         .arg(figureText(state.at(Tap::Scores).row(state.head())[source]),
                              figureText(state.at(Tap::Pattern).row(state.head())[source]));
    if (const HeadParts* parts = state.headParts()) {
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
            .arg(inked("q", theme().query), inked("k<sub>s</sub>", theme().key),
                 inked("v<sub>s</sub>", theme().value), QString::number(state.spec().headDim)),
        worked, [&state](Sketch& sketch, QRectF area) {
            const double height = area.height();
            takeScoreCard(sketch, area, std::clamp(height * 0.37, 150.0, 260.0), state);
            drawTopPositions(sketch, takeBottom(area, height * 0.235, gridUnit), state);
            drawAllHeads(sketch, area, state);
        }};
}

} // namespace lamella
