#include "block/step_parts.h"
#include "block/steps.h"

#include "analysis/arithmetic_steps.h"
#include "analysis/statistics.h"

#include <algorithm>
#include <cmath>

namespace lamella {
namespace {

void drawStreamByLayer(Sketch& sketch, QRectF area, BlockState& state, std::uint32_t dimension) {
    takeHeading(sketch, area, QObject::tr("The stream as it enters each layer"),
                QObject::tr("each row on its own scale"));
    takeLeft(area, 26);
    QRectF lengths = takeRight(area, 96, 12);
    sketch.text(takeBottom(lengths, 14, 2), QObject::tr("length"), theme().quiet, textFont(10));
    drawItemAxis(sketch, takeBottom(area, 14, 2), QObject::tr("dimension"), state.spec().hidden);
    HeatMap map{
        .shade = HeatMap::Shade::SignedByRow,
        .markedRow = state.layer(),
        .markedColumn = dimension,
        .describe =
            [](const Peak& peak) { return QObject::tr("Layer %1: h[%2]").arg(peak.row).arg(peak.column); },
        .pick =
            [&state](const Peak& peak) {
                state.cursor().explain({{Tap::ResidualIn, peak.row}, 0, peak.column});
            }};
    std::vector<float> sizes;
    for (std::uint32_t layer = 0; layer < state.spec().layers; ++layer) {
        map.rows.push_back(state.trace().at(Tap::ResidualIn, layer).values);
        sizes.push_back(static_cast<float>(lengthOf(map.rows.back())));
    }
    const HeatLayout layout = drawHeatMap(sketch, area, map);
    drawRowNumbers(sketch, layout, theme().quiet, state.layer());
    const float longest = magnitudePercentile(sizes, 1);
    for (std::uint32_t layer = 0; layer < sizes.size(); ++layer) {
        const QRectF row(lengths.left(), layout.rowBox(layer).top(), lengths.width(),
                         layout.rowBox(layer).height());
        const double thickness = std::clamp(row.height() - 1, 1.0, 12.0);
        sketch.fill({row.left(), std::floor(row.center().y() - thickness / 2),
                     std::max(1.0, row.width() * reachOf(sizes[layer], longest)), thickness},
                    layer == state.layer() ? theme().accent : theme().neutral);
        sketch.spot({row, QObject::tr("Layer %1: length %2").arg(layer).arg(figureText(sizes[layer], 2)),
                     [&state, layer] { state.selection().setLayer(layer); }});
    }
}

} // namespace

StepPage inputStep(BlockState& state) {
    const std::span<const float> stream = state.rowAt(Tap::ResidualIn);
    const std::uint32_t dimension = state.cursor().column(Tap::ResidualIn);
    const bool isFirst = state.layer() == 0;
    return {QObject::tr("The residual stream"),
            (isFirst ? QObject::tr("In the first layer these %1 numbers are just the token’s embedding. ")
                     : QObject::tr(
                           "These %1 numbers are the token’s embedding plus all that earlier layers added. "))
                    .arg(stream.size()) +
                QObject::tr("Each block reads this stream and adds to it twice."),
            isFirst ? QString("h = e")
                    : QString("h = e + Σ<sub>l &lt; %1</sub> ( %2 + %3 )")
                          .arg(QString::number(state.layer()), inked("attention<sub>l</sub>", theme().accent),
                               inked("FFN<sub>l</sub>", theme().feedForward)),
            QObject::tr("h[%1] = %2     length %3     cosine to e %4")
                .arg(dimension)
                .arg(figureText(stream[dimension]), figureText(lengthOf(stream), 2),
                     figureText(cosineBetween(stream, state.rowAt(Tap::Embedding)), 2)),
            [&state, stream, dimension](Sketch& sketch, QRectF area) {
                VectorStrip strip = stripOf(state, Tap::ResidualIn);
                strip.numbered = outliersOf(stream, 64);
                drawPlotRows(
                    sketch, takeTop(area, area.height() * 0.38, 2),
                    {{QObject::tr("h, entering layer %1").arg(state.layer()), meanAndRms(stream), strip}},
                    dimension);
                drawStreamByLayer(sketch, area, state, dimension);
            }};
}

} // namespace lamella
