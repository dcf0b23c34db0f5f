#include "block/step_parts.h"
#include "block/steps.h"

#include "analysis/statistics.h"
#include "widgets/figures.h"
#include "widgets/token_text.h"

#include <algorithm>

namespace lamella {
namespace {

void drawHighestLogits(Sketch& sketch, QRectF area, BlockState& state, TokenId marked) {
    const std::span<const float> logits = state.rowAt(Tap::Logits);
    takeHeading(sketch, area, QObject::tr("The highest"));
    const TableRows rows = tableRowsIn(area, logits.size());
    for (const RankedToken& token : highestTokensWith(logits, rows.count, marked)) {
        QRectF row = takeTop(area, rows.height);
        markTableRow(
            sketch, row, token.id == marked,
            [&state, id = token.id] {
                state.cursor().explain({{Tap::Logits}, 0, id});
            },
            QObject::tr("Token id %1").arg(token.id));
        sketch.text(takeRight(row, 56), figureText(token.score), theme().text, figureFont(11),
                    Qt::AlignRight);
        sketch.word(row, tokenLabel(state.model().tokenizer, token.id),
                    token.id == state.prediction().token.id ? theme().accent : theme().text, textFont(12));
    }
}

} // namespace

StepPage logitsStep(BlockState& state) {
    const std::span<const float> logits = state.rowAt(Tap::Logits);
    const TokenId token = state.cursor().column(Tap::Logits);
    const auto draw = [=, &state](Sketch& sketch, QRectF area) {
        drawHighestLogits(sketch, takeRight(area, 160, 22), state, token);
        drawPlotRows(sketch, takeTop(area, area.height() * 0.42, 4),
                     {{QObject::tr("y, the normalised stream"), {}, stripOf(state, Tap::FinalNorm)}},
                     state.cursor().column(Tap::FinalNorm));
        VectorStrip strip = stripOf(state, Tap::Logits);
        strip.scale = magnitudePercentile(logits, 1);
        strip.describe = [&state](std::uint32_t id) {
            return QString("logit[%1], %2").arg(id).arg(quotedToken(state.model().tokenizer, id));
        };
        strip.poolsHighest = true;
        strip.barColor = theme().neutral;
        drawPlotRows(sketch, area, {{QObject::tr("A logit for each token"), countText(logits.size()), strip}},
                     token, QObject::tr("token id"));
    };
    return {QObject::tr("Logits"),
            QObject::tr("Each token of the vocabulary has a row of weights, and its logit is that row times "
                        "the stream. ") +
                (state.spec().tiedEmbeddings
                     ? QObject::tr("In this model the rows are the embedding table’s own.")
                     : QObject::tr("The better the two line up, the likelier the token.")),
            "logit<sub>v</sub> = U<sub>v</sub> · y",
            QObject::tr("logit[%1] = (row %1 of U) · y = %2").arg(token).arg(figureText(logits[token])),
            draw,
            {runningLogitCard(state, {})}};
}

} // namespace lamella
