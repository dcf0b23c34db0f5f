#include "block/step_parts.h"
#include "block/steps.h"

#include "analysis/arithmetic_steps.h"
#include "analysis/statistics.h"

#include <algorithm>
#include <cmath>

// The steps on the residual stream itself: its arrival, and its two sums.
namespace lamella {
namespace {

QString lengthText(std::span<const float> values) {
    return figureText(lengthOf(values), 2);
}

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
                state.selection().setLayer(peak.row);
                state.pick(BlockState::Pick::Dimension, peak.column);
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

/// The logit as the parts arrive: point 0 is the embedding, and each layer adds two.
void drawRunningLogit(Sketch& sketch, QRectF area, BlockState& state, std::uint32_t current) {
    const std::vector<float> sums = state.attribution().runningLogit();
    const auto count = static_cast<std::uint32_t>(sums.size());
    const Statistics range = statisticsOf(sums);
    const double low = std::min(range.minimum, 0.0);
    const double high = std::max(range.maximum, 0.0);
    const QRectF scale = takeLeft(area, 38, 6);
    const QRectF axis = takeBottom(area, 14, 4);
    area.adjust(0, 6, 0, 0);
    const auto yOf = [&](double value) {
        return area.bottom() - area.height() * std::abs(reachOf(value - low, high - low));
    };
    sketch.fill({area.left(), std::round(yOf(0)), area.width(), 1}, theme().line);
    for (const double value : {low, high}) {
        sketch.text({scale.left(), yOf(value) - 6, scale.width(), 12}, figureText(value, 1), theme().quiet,
                    figureFont(10), Qt::AlignRight);
    }
    sketch.text(axis, QObject::tr("embedding"), theme().quiet, textFont(10));
    sketch.text(axis, QObject::tr("attention and FFN of each layer, in turn"), theme().quiet, textFont(10),
                Qt::AlignHCenter);
    sketch.text(axis, QObject::tr("layer %1").arg(state.spec().layers - 1), theme().quiet, textFont(10),
                Qt::AlignRight);
    for (std::uint32_t index = 0; index < count; ++index) {
        const QRectF column = cellAcross(area, count, index);
        const bool isAttention = index % 2 == 1;
        const std::uint32_t layer = index == 0 ? 0 : (index - 1) / 2;
        const double from = yOf(index == 0 ? 0 : sums[index - 1]);
        const double to = yOf(sums[index]);
        if (index == current) {
            sketch.fill(column.adjusted(-2, -4, 1, 2), blend(theme().card, theme().text, 0.14), 3);
        }
        const QColor color = index == 0    ? theme().neutral
                             : isAttention ? theme().accent
                                           : theme().feedForward;
        sketch.fill(QRectF(QPointF(column.left(), to), QPointF(column.right(), yOf(0))).normalized(),
                    QColor(color.red(), color.green(), color.blue(), 22));
        sketch.fill({column.left(), std::min(from, to), std::max(column.width() - 1, 1.0),
                     std::max(std::abs(to - from), 1.5)},
                    color);
        const Attribution& parts = state.attribution();
        const QString name = index == 0    ? QObject::tr("The embedding")
                             : isAttention ? QObject::tr("Layer %1’s attention").arg(layer)
                                           : QObject::tr("Layer %1’s FFN").arg(layer);
        const float push = index == 0    ? parts.embedding
                           : isAttention ? parts.attention[layer]
                                         : parts.feedForward[layer];
        const Step step = index == 0 ? Step::Input : isAttention ? Step::AttentionSum : Step::FeedForwardSum;
        sketch.spot(
            {column,
             QObject::tr("%1 adds %2, making %3").arg(name, signedText(push), figureText(sums[index], 2)),
             [&state, layer, step] {
                 state.selection().setLayer(layer);
                 state.selection().setStep(step);
             }});
    }
}

} // namespace

StepPage inputStep(BlockState& state) {
    const std::span<const float> stream = state.at(Tap::ResidualIn).values;
    const std::uint32_t dimension = pickedOrStrongest(state, BlockState::Pick::Dimension, stream);
    const bool isFirst = state.layer() == 0;
    return {
        QObject::tr("The residual stream"),
        (isFirst
             ? QObject::tr("The token enters as its row of the embedding table: %1 numbers, with no position "
                           "in them. ")
             : QObject::tr("These %1 numbers are the token’s embedding plus all that earlier layers added. "))
                .arg(stream.size()) +
            QObject::tr("Each block reads this stream and adds to it twice."),
        isFirst ? QString("h = E[ token ]")
                : QString("h = E[ token ] + Σ<sub>l &lt; %1</sub> ( %2 + %3 )")
                      .arg(QString::number(state.layer()), inked("attention<sub>l</sub>", theme().accent),
                           inked("FFN<sub>l</sub>", theme().feedForward)),
        QObject::tr("token id %1     h[%2] = %3")
            .arg(state.trace().token)
            .arg(dimension)
            .arg(figureText(stream[dimension])),
        [&state, stream, dimension](Sketch& sketch, QRectF area) {
            const std::uint32_t largest = strongest(stream, 1).front();
            takeFigures(sketch, area,
                        {{lengthText(stream), QObject::tr("length")},
                         {figureText(stream[largest], 2), QObject::tr("largest, at [%1]").arg(largest)},
                         {figureText(magnitudePercentile(stream, 0.5), 2), QObject::tr("median magnitude")},
                         {figureText(cosineBetween(stream, state.trace().at(Tap::ResidualIn, 0).values), 2),
                          QObject::tr("cosine to embedding")}});
            drawPlotRows(
                sketch, takeTop(area, area.height() * 0.36, 6),
                {{QObject::tr("h, entering layer %1").arg(state.layer()), meanAndRms(stream), {"h", stream}}},
                state, BlockState::Pick::Dimension, dimension);
            drawStreamByLayer(sketch, area, state, dimension);
        }};
}

StepPage sumStep(BlockState& state, bool feedForward) {
    const std::span<const float> before = state.at(feedForward ? Tap::ResidualMid : Tap::ResidualIn).values;
    const std::span<const float> branch =
        state.at(feedForward ? Tap::FeedForwardOut : Tap::AttentionOut).values;
    const std::span<const float> after = state.at(feedForward ? Tap::ResidualOut : Tap::ResidualMid).values;
    const std::uint32_t dimension = pickedOrStrongest(state, BlockState::Pick::Dimension, branch);
    const QString from = feedForward ? "h′" : "h";
    const QString added = feedForward ? "FFN" : "attention";
    const QString to = feedForward ? "h″" : "h′";
    const QColor color = feedForward ? theme().feedForward : theme().accent;
    const bool isLast = state.layer() + 1 == state.spec().layers;
    return {
        feedForward ? QObject::tr("Add the FFN to the stream") : QObject::tr("Add attention to the stream"),
        !feedForward
            ? QObject::tr(
                  "What the heads fetched is added to the stream, value by value. Nothing is replaced, so "
                  "all that earlier layers wrote is still there.")
            : QObject::tr("The FFN’s output is added to the stream, which ends the block. ") +
                  (isLast ? QObject::tr("A last RMSNorm and the unembedding turn the sum into logits.")
                          : QObject::tr("The sum is the next layer’s input, as wide as it came in.")),
        to + " = " + from + " + " + inked(added, color),
        QString("%1[%2] = %3 %4 = %5")
            .arg(to, QString::number(dimension), figureText(before[dimension]),
                 (branch[dimension] < 0 ? "- " : "+ ") + figureText(std::abs(branch[dimension])),
                 figureText(after[dimension])),
        [=, &state](Sketch& sketch, QRectF area) {
            const Attribution& parts = state.attribution();
            const float push = (feedForward ? parts.feedForward : parts.attention)[state.layer()];
            const float logit = state.at(Tap::Logits).values[state.prediction().token.id];
            const QRectF card =
                takeCard(sketch, area, area.height() * 0.37,
                         QObject::tr("How the logit of %1 builds up").arg(state.quotedPrediction()),
                         QObject::tr("this step adds %1 of %2").arg(signedText(push), figureText(logit, 2)));
            drawRunningLogit(sketch, card, state, 2 * state.layer() + (feedForward ? 2 : 1));
            const float scale =
                std::max({magnitudePercentile(before, 0.99), magnitudePercentile(branch, 0.99),
                          magnitudePercentile(after, 0.99)});
            const auto plot = [scale](const QString& name, std::span<const float> values) {
                return VectorStrip{.name = name, .values = values, .scale = scale, .centred = true};
            };
            drawPlotRows(sketch, area,
                         {{QObject::tr("%1, the stream").arg(from),
                           QObject::tr("length %1").arg(lengthText(before)), plot(from, before)},
                          {"+ " + added,
                           QObject::tr("on the same scale · cosine to the stream %1 · length %2")
                               .arg(figureText(cosineBetween(before, branch), 2), lengthText(branch)),
                           plot(added, branch), color},
                          {"= " + to, QObject::tr("length %1").arg(lengthText(after)), plot(to, after)}},
                         state, BlockState::Pick::Dimension, dimension);
        }};
}

} // namespace lamella
