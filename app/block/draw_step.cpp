#include "block/step_parts.h"
#include "block/steps.h"

#include "widgets/figures.h"
#include "widgets/token_text.h"

#include <algorithm>
#include <cmath>

namespace lamella {
namespace {

constexpr std::uint32_t drawsAtOnce = 100;

std::span<const TokenId> historyOf(const Inspection& inspection) {
    return std::span(inspection.tokens).first(inspection.trace.position + 1);
}

std::span<const float> drawableLogits(const Inspection& inspection) {
    return withoutPadding(*inspection.model, inspection.trace.at(Tap::Logits).values);
}

void drawOddsTable(Sketch& sketch, QRectF area, BlockState& state, const DrawOdds& odds) {
    const std::span<const float> logits = drawableLogits(*state.inspection());
    const double tokenWidth = std::floor(area.width() * 0.25);
    const auto drawCells = [&](QRectF row, const QStringList& cells, const QFont& font, const QColor& color) {
        takeLeft(row, tokenWidth);
        sketch.text(takeLeft(row, 50), cells[0], color, font, Qt::AlignRight);
        sketch.text(takeLeft(row, 56, 14), cells[1], color, font, Qt::AlignRight);
        sketch.text(takeRight(row, 46), cells[2], color, font, Qt::AlignRight);
        return row;
    };
    const QRectF heading = takeTop(area, 20, 2);
    sketch.text(heading, QObject::tr("Token"), theme().quiet, textFont(11));
    drawCells(heading, {QObject::tr("Logit"), QObject::tr("Softmax"), QObject::tr("Chance")}, textFont(11),
              theme().quiet);
    const TokenId marked = state.cursor().column(Tap::Logits);
    const TableRows rows = tableRowsIn(area, logits.size());
    for (const RankedToken& token :
         highestTokensWith(logits, rows.count, std::min<TokenId>(marked, logits.size() - 1))) {
        const QRectF row = takeTop(area, rows.height);
        const float chance = odds.chances[token.id];
        const bool isPredicted = token.id == state.prediction().token.id;
        const QColor color = chance > 0 ? theme().text : theme().quiet;
        markTableRow(sketch, row, token.id == marked, [&state, id = token.id] {
            state.cursor().explain({{Tap::Logits}, 0, id});
        });
        sketch.word({row.topLeft(), QSizeF(tokenWidth, row.height())},
                    tokenLabel(state.model().tokenizer, token.id), isPredicted ? theme().accent : color,
                    textFont(12));
        const QRectF bar =
            drawCells(row,
                      {figureText(token.score, 2), percentText(odds.probabilityOf(token.score)),
                       chance > 0 ? percentText(chance) : QObject::tr("cut")},
                      figureFont(11), color);
        if (chance > 0) {
            drawShareBar(sketch, bar, chance, isPredicted ? theme().accent : theme().neutral);
        }
    }
}

/// Shares that sum to 1, side by side, with all but the listed ones as one.
void drawShareBand(Sketch& sketch, QRectF band, const BlockState& state, const TokenRanking& shares,
                   const std::function<QString(double)>& worded) {
    const double width = band.width();
    const auto takeShare = [&](double length, const QString& name, const QString& figure,
                               const QColor& color) {
        const QRectF box(band.topLeft(), QSizeF(length, band.height()));
        band.setLeft(box.right());
        sketch.fill(box.adjusted(0, 0, length > 3 ? -1 : 0, 0), color, length > 8 ? 3 : 0);
        for (const QString& text : {name + "  " + figure, name}) {
            if (textWidth(text, textFont(11)) + 8 < length) {
                sketch.text(box, text, theme().text, textFont(11), Qt::AlignHCenter);
                break;
            }
        }
        sketch.spot({box, name + ": " + figure});
    };
    for (const RankedToken& token : shares) {
        if (token.score > 0) {
            const bool isPredicted = token.id == state.prediction().token.id;
            takeShare(width * token.score, tokenLabel(state.model().tokenizer, token.id), worded(token.score),
                      blend(theme().card, isPredicted ? theme().accent : theme().neutral, 0.45));
        }
    }
    if (band.width() > 0.5) {
        takeShare(band.width(), QObject::tr("others"), worded(band.width() / width), theme().line);
    }
}

QString drawTheDraw(Sketch& sketch, QRectF area, BlockState& state, const DrawOdds& odds) {
    constexpr std::size_t mostShares = 24;
    const Inspection& inspection = *state.inspection();
    const double bandHeight = std::clamp(std::floor(area.height() / 4.5), 20.0, 36.0);
    sketch.text(takeTop(area, 20), QObject::tr("A random point on this line picks the token"), theme().quiet,
                textFont(11));
    drawShareBand(sketch, takeTop(area, bandHeight, 6), state, highestTokens(odds.chances, mostShares),
                  percentText);
    const QRectF row = takeTop(area, 20);
    sketch.text(row, QObject::tr("%1 such draws").arg(drawsAtOnce), theme().quiet, textFont(11));
    sketch.link(
        row, QObject::tr("Draw again"), QObject::tr("With the settings above; the chat stays as it is"),
        [&state] { state.drawAgain(); }, Qt::AlignRight);
    const QRectF band = takeTop(area, bandHeight);
    Sampling sampling = state.sampling();
    sampling.seed += state.drawRound();
    const auto shares =
        state.workings().fromWeights(Workings::Topic::Draws, {state.drawRound()},
                                     [sampling](const Inspection& at, const Progress& progress) {
                                         return highestTokens(sharesOfDraws(drawableLogits(at), historyOf(at),
                                                                            sampling, drawsAtOnce, progress),
                                                              mostShares);
                                     });
    if (shares) {
        drawShareBand(sketch, band, state, *shares,
                      [](double share) { return QString("%1×").arg(std::lround(share * drawsAtOnce)); });
    } else {
        sketch.fill(band, theme().line, 3);
    }
    return (inspection.wroteNext ? QObject::tr("the model wrote %1") : QObject::tr("the likeliest is %1"))
        .arg(state.quotedPrediction());
}

} // namespace

StepPage drawStep(BlockState& state) {
    const Inspection& inspection = *state.inspection();
    const Sampling sampling = state.sampling();
    const auto odds = std::make_shared<const std::optional<DrawOdds>>(
        drawOddsOf(drawableLogits(inspection), historyOf(inspection), sampling));
    StepPage page{
        QObject::tr("The draw"),
        QObject::tr(
            "Softmax turns the logits into probabilities, the filters cut the unlikely tokens, "
            "and one of the rest is drawn. The sliders reuse these logits, and change nothing in the chat."),
        "p<sub>v</sub> = exp( logit<sub>v</sub> / T ) / Σ<sub>u</sub> exp( logit<sub>u</sub> / T )"};
    if (!*odds) {
        page.worked = meanAndRms(state.rowAt(Tap::Logits));
        page.draw = [](Sketch& sketch, QRectF area) {
            drawMessage(sketch, area, QObject::tr("The logits are not finite, so no token can be drawn."));
        };
        return page;
    }
    const TokenId token = std::min<TokenId>(state.cursor().column(Tap::Logits), (*odds)->chances.size() - 1);
    page.worked = QObject::tr("T = %1%2:  %3 of %4 tokens left     p[%5] = %6")
                      .arg(QString::number(sampling.temperature),
                           sampling.temperature == 0 ? QObject::tr(", greedy") : "", countText((*odds)->kept),
                           countText((*odds)->chances.size()), QString::number(token),
                           figureText((*odds)->chances[token]));
    page.draw = [odds, &state](Sketch& sketch, QRectF area) {
        drawSamplingSliders(sketch, takeLeft(area, std::max(area.width() * 0.27, 146.0), 26), state);
        drawOddsTable(sketch, area, state, **odds);
    };
    page.cards = {{QObject::tr("Drawing"), [odds, &state](Sketch& sketch, QRectF area) {
                       return drawTheDraw(sketch, area, state, **odds);
                   }}};
    return page;
}

} // namespace lamella
