#include "block/step_parts.h"
#include "block/steps.h"

#include "analysis/arithmetic_steps.h"
#include "analysis/statistics.h"
#include "widgets/figures.h"
#include "widgets/token_text.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace lamella {
namespace {

void drawLensReading(Sketch& sketch, QRectF area, const BlockState& state, const QString& title,
                     const LensReading& reading) {
    QRectF heading = takeTop(area, 18);
    takeLeft(heading, sketch.text(heading, title, theme().quiet, textFont(11, QFont::DemiBold)), gridUnit);
    if (reading.best.empty()) {
        drawMessage(sketch, area, QObject::tr("logits not finite"));
        return;
    }
    const TokenId target = state.prediction().token.id;
    const TableRows rows = tableRowsIn(area, reading.best.size());
    for (std::size_t place = 0; place < rows.count; ++place) {
        // The predicted token always has a row, with its true rank.
        const bool isStandIn = place + 1 == rows.count && reading.followed[0].rank > rows.count;
        const RankedToken token =
            isStandIn ? RankedToken{target, reading.followed[0].probability} : reading.best[place];
        const QColor color = token.id == target ? theme().accent : theme().text;
        QRectF row = takeTop(area, rows.height);
        sketch.text(takeLeft(row, 42), QString::number(isStandIn ? reading.followed[0].rank : place + 1),
                    theme().quiet, figureFont(10));
        sketch.word(takeLeft(row, row.width() * 0.44, 6), tokenLabel(state.model().tokenizer, token.id),
                    color, textFont(12));
        sketch.text(takeRight(row, 42), percentText(token.score), color, figureFont(11), Qt::AlignRight);
        drawShareBar(sketch, row, token.score, token.id == target ? theme().accent : theme().neutral);
    }
}

QString drawLens(Sketch& sketch, QRectF area, BlockState& state, TapId before, TapId after) {
    constexpr std::size_t mostGuesses = 12;
    const auto readings = state.workings().fromWeights(
        Workings::Topic::Lens, {after.layer, static_cast<std::uint32_t>(after.tap)},
        [=, target = state.prediction().token.id](const Inspection& at, const Progress& progress) {
            const std::array residuals{at.trace.at(before.tap, before.layer).values,
                                       at.trace.at(after.tap, after.layer).values};
            return readLens(*at.model, residuals, target, mostGuesses, progress);
        });
    if (!readings) {
        drawWaiting(sketch, area, state, Workings::Topic::Lens, QObject::tr("Reading the unembedding…"));
        return {};
    }
    const double width = area.width() / 2 - 16;
    drawLensReading(sketch, takeLeft(area, width), state,
                    QObject::tr("If the model stopped before, at %1").arg(symbolText(before.tap)),
                    readings->front());
    drawLensReading(sketch, takeRight(area, width), state,
                    QObject::tr("and after, at %1").arg(symbolText(after.tap)), readings->back());
    sketch.text(area, "→", theme().quiet, textFont(13), Qt::AlignHCenter);
    return {};
}

} // namespace

StepPage sumStep(BlockState& state, bool feedForward) {
    const Tap from = feedForward ? Tap::ResidualMid : Tap::ResidualIn;
    const Tap added = feedForward ? Tap::FeedForwardOut : Tap::AttentionOut;
    const Tap to = feedForward ? Tap::ResidualOut : Tap::ResidualMid;
    const std::span<const float> before = state.rowAt(from);
    const std::span<const float> branch = state.rowAt(added);
    const std::span<const float> after = state.rowAt(to);
    const std::uint32_t dimension = state.cursor().column(to);
    const std::uint32_t layer = state.layer();
    const auto draw = [=, &state](Sketch& sketch, QRectF area) {
        const Attribution& parts = state.attribution();
        const auto length = [](std::span<const float> values) {
            return QObject::tr("length %1").arg(figureText(lengthOf(values), 2));
        };
        if (area.height() > 210) {
            takeFigures(
                sketch, area,
                {{figureText(lengthRatio(branch, before), 2) + "×", QObject::tr("the stream’s length")},
                 {figureText(cosineBetween(before, branch), 2), QObject::tr("cosine to the stream")},
                 {signedText((feedForward ? parts.feedForward : parts.attention)[layer]),
                  QObject::tr("push on the prediction")}});
        }
        const float scale = std::max({magnitudePercentile(before, 0.99), magnitudePercentile(branch, 0.99),
                                      magnitudePercentile(after, 0.99)});
        const auto plot = [&](Tap tap) {
            VectorStrip strip = stripOf(state, tap);
            strip.scale = scale;
            strip.centred = true;
            return strip;
        };
        drawPlotRows(sketch, area,
                     {{QObject::tr("%1, the stream").arg(symbolText(from)), length(before), plot(from)},
                      {"+ " + symbolText(added), length(branch), plot(added), tapColor(added)},
                      {"= " + symbolText(to), length(after), plot(to)}},
                     dimension);
    };
    return {feedForward ? QObject::tr("Add the FFN to the stream")
                        : QObject::tr("Add attention to the stream"),
            !feedForward
                ? QObject::tr("What the heads fetched is added to the stream, value by value. Nothing is "
                              "replaced, so all that earlier layers wrote is still there.")
                : QObject::tr("The FFN’s output is added to the stream, which ends the block. ") +
                      (layer + 1 == state.spec().layers
                           ? QObject::tr("A last RMSNorm and the unembedding turn the sum into logits.")
                           : QObject::tr("The sum is the next layer’s input, as wide as it came in.")),
            symbolText(to) + " = " + symbolText(from) + " + " + inked(symbolText(added), tapColor(added)),
            QString("%1[%2] = %3 %4 = %5")
                .arg(symbolText(to), QString::number(dimension), figureText(before[dimension]),
                     (branch[dimension] < 0 ? "- " : "+ ") + figureText(std::abs(branch[dimension])),
                     figureText(after[dimension])),
            draw,
            {{QObject::tr("Logit lens"),
              [=, &state](Sketch& sketch, QRectF area) {
                  return drawLens(sketch, area, state, {from, layer}, {to, layer});
              }},
             runningLogitCard(state, 2 * layer + (feedForward ? 2 : 1))}};
}

} // namespace lamella
