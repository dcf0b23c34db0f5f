#include "block/step_parts.h"
#include "block/steps.h"

#include "analysis/statistics.h"

#include <algorithm>
#include <cmath>

namespace lamella {
namespace {

void drawPushBars(Sketch& sketch, const QRectF& area, const HeatLayout& layout, BlockState& state,
                  const std::vector<float>& pushes) {
    const float scale = magnitudePercentile(pushes, 1);
    const bool hasFigures = layout.box.height() / layout.rows >= 11;
    const QRectF bars = area.adjusted(0, 0, hasFigures ? -44 : 0, 0);
    const double zero = std::round(bars.center().x());
    sketch.fill({zero, layout.box.top(), 1, layout.box.height()}, theme().line);
    for (std::uint32_t head = 0; head < pushes.size(); ++head) {
        const QRectF row(area.left(), layout.rowBox(head).top(), area.width(), layout.rowBox(head).height());
        const double thickness = std::clamp(row.height() - 2, 1.0, 12.0);
        sketch.fill(QRectF(zero, std::floor(row.center().y() - thickness / 2),
                           reachOf(pushes[head], scale) * bars.width() / 2, thickness)
                        .normalized(),
                    signColor(pushes[head]));
        if (hasFigures) {
            sketch.text(row, signedText(pushes[head]), head == state.head() ? theme().text : theme().quiet,
                        figureFont(11), Qt::AlignRight);
        }
        sketch.spot({row,
                     QObject::tr("Head %1 adds %2 to the logit of %3")
                             .arg(QString::number(head), signedText(pushes[head]), state.quotedPrediction()) +
                         state.badges(head).hint(),
                     [&state, head] { state.selection().setHead(head); }});
    }
}

void drawHeadParts(Sketch& sketch, QRectF area, BlockState& state, const HeadParts& parts,
                   std::uint32_t dimension) {
    takeLeft(area, 60);
    QRectF pushes = takeRight(area, 120, 12);
    const QRectF badges = takeBadgeColumn(area, state);
    QRectF mixed = takeLeft(area, area.width() * 0.28, 12);
    takeHeading(sketch, mixed, "z", QString("%1×%2").arg(state.spec().heads).arg(state.spec().headDim),
                theme().value);
    takeHeading(sketch, area, QObject::tr("Each head’s part"),
                QString("%1×%2").arg(state.spec().heads).arg(state.spec().hidden));
    takeHeading(sketch, pushes, QObject::tr("Push on the logit"));
    HeatMap map = headMapOf(state, Tap::Mixed);
    const HeatLayout layout = drawHeatMap(sketch, mixed, map);
    drawRowNumbers(sketch, layout, theme().query, state.head());
    drawKvHeadNames(sketch, layout, state);
    drawBadgeColumn(sketch, badges, layout, state);

    map.rows.assign(parts.parts.begin(), parts.parts.end());
    map.markedColumn = dimension;
    map.describe = [](const Peak& peak) {
        return QObject::tr("Head %1: part[%2]").arg(peak.row).arg(peak.column);
    };
    map.pick = [&state](const Peak& peak) {
        state.selection().setHead(peak.row);
        state.cursor().explain(state.cursor().cellAt(Tap::AttentionOut, peak.column));
    };
    drawHeatMap(sketch, area, map);
    drawPushBars(sketch, pushes, layout, state, parts.pushes);
}

} // namespace

StepPage headPartsStep(BlockState& state) {
    const std::span<const float> output = state.at(Tap::AttentionOut).values;
    const std::uint32_t dimension = state.cursor().column(Tap::AttentionOut);
    const auto parts = state.headParts();
    QString worked = QString("attention[%1] = %2").arg(dimension).arg(figureText(output[dimension]));
    if (parts != nullptr) {
        worked += QObject::tr(", of which head %1 gives %2")
                      .arg(state.head())
                      .arg(figureText(parts->parts[state.head()][dimension]));
    }
    return {
        QObject::tr("Output projection"),
        QObject::tr("Each head’s result z passes through its own slice of one matrix, back to the "
                    "stream’s width. The "
                    "parts simply add up, so each head’s push on the prediction can be read off."),
        QString("%1 = Σ<sub>head</sub> W<sub>O</sub><sup>head</sup> %2")
            .arg(inked("attention", theme().accent), inked("z<sub>head</sub>", theme().value)),
        worked, [=, &state](Sketch& sketch, QRectF area) {
            if (parts == nullptr) {
                drawWaiting(sketch, area, state, Workings::Topic::HeadParts,
                            QObject::tr("Reading this layer’s weights…"));
                return;
            }
            const std::span<const float> part = parts->parts[state.head()];
            const auto row = [&](const QString& title, VectorStrip strip, float push, const QColor& color) {
                strip.scale = std::max(magnitudePercentile(output, 0.99), magnitudePercentile(part, 0.99));
                strip.centred = true;
                return PlotRow{title,
                               QObject::tr("length %1 · push %2")
                                   .arg(figureText(lengthOf(strip.values), 2), signedText(push)),
                               strip, color};
            };
            drawPlotRows(sketch, takeBottom(area, area.height() * 0.44, 6),
                         {row(QObject::tr("Head %1’s part").arg(state.head()),
                              stripToward(state, Tap::AttentionOut, QObject::tr("part"), part),
                              parts->pushes[state.head()], theme().text),
                          row(QObject::tr("All heads together"), stripOf(state, Tap::AttentionOut),
                              state.attribution().attention[state.layer()], theme().accent)},
                         dimension);
            drawHeadParts(sketch, area, state, *parts, dimension);
        }};
}

} // namespace lamella
