#include "why/attribution_tool.h"

#include "analysis/statistics.h"
#include "why/why_parts.h"
#include "widgets/figures.h"
#include "widgets/layer_grid.h"
#include "widgets/vector_strip.h"

#include <algorithm>
#include <cmath>

namespace lamella {

void AttributionTool::drawMap(Sketch& sketch, QRectF area) {
    const ModelSpec& spec = state().spec();
    takeTitle(
        sketch, area, tr("What pushed it"), tr("orange for, blue against"),
        tr("Every head and FFN adds a vector to the stream, so each one’s push on %1 can be read off, and "
           "the pushes add up to it.")
            .arg(state().goalText()),
        shortestExplainedPanel);
    const auto pushes = heads();
    drawSum(sketch, takeTop(area, 44, 6), pushes.get());
    QRectF names = takeTop(area, 18, 15);
    const LayerRows rows =
        takeLayerRows(sketch, area, spec.layers,
                      selectedPart() == Part::Embedding ? std::nullopt : std::optional(state().layer()));
    const double side = std::clamp(area.width() * 0.16, 84.0, 150.0);
    const QRectF total = takeRight(area, side, 14);
    const QRectF feedForwards = takeRight(area, side, 14);
    const auto name = [&](const QRectF& column, const QString& text, const QColor& color) {
        return sketch.text({column.left(), names.top(), column.width(), names.height()}, text, color,
                           textFont(12, QFont::DemiBold));
    };
    sketch.text({names.left(), names.bottom(), 30, 13}, tr("layer"), theme().quiet, textFont(10));
    names.setLeft(area.left() + name(area, tr("Heads"), theme().accent) + gridUnit);
    name(feedForwards, tr("FFN"), theme().feedForward);
    name(total, tr("Total so far"), theme().text);
    names.setRight(area.right());
    if (state().badges(0, 0).scores != nullptr) {
        drawRemark(sketch, names, tr("I induction · P previous token · S sink"));
    }
    drawFeedForwards(sketch, rows, feedForwards);
    drawRunningTotal(sketch, rows, total);
    if (pushes) {
        drawHeads(sketch, rows, area, *pushes);
    } else {
        sketch.fill(area, theme().card, 4);
        drawPending(sketch, area, state(), Workings::Topic::HeadPushes, tr("Reading every head’s weights…"));
    }
}

void AttributionTool::drawSum(Sketch& sketch, const QRectF& row, const HeadPushes* heads) const {
    struct Term {
        double value;
        QString caption;
        QColor color;
        Hint hint;
    };
    const ModelSpec& spec = state().spec();
    const AttributionSum sum = sumOf(state().trace(), state().goal(), state().attribution(),
                                     heads != nullptr ? *heads : HeadPushes());
    const auto hintAt = [this](const QString& text, const BlockPlace& place) {
        return hintOfPlace(state(), text, place);
    };
    std::vector<Term> terms{
        {sum.embedding, tr("embedding"), theme().text,
         hintAt(tr("What the token that is read brings by itself"), {.step = Step::Embedding})},
        {sum.heads, tr("%1 heads").arg(countText(std::uint64_t{spec.layers} * spec.heads)), theme().accent},
        {sum.feedForward, tr("%1 FFNs").arg(spec.layers), theme().feedForward},
        {sum.rounding,
         tr("rounding"),
         theme().quiet,
         {.text =
              tr("The model rounds activations for speed; with exact arithmetic next to nothing is left")}},
        {sum.total, state().goal().against ? tr("the lead") : tr("the logit"), theme().text,
         hintAt(tr("From the model’s own logits"),
                {.step = Step::Logits, .cell = TraceCell{{Tap::Logits}, 0, state().goal().target}})}};
    if (sum.added != 0) {
        terms.insert(terms.end() - 2, {sum.added,
                                       tr("steering"),
                                       theme().text,
                                       {.text = tr("What the active edits add to the stream")}});
    }
    constexpr double signWidth = 16;
    const auto count = static_cast<std::uint32_t>(terms.size());
    for (std::uint32_t index = 0; index < count; ++index) {
        Term& term = terms[index];
        QRectF tile = cellAcross(row.adjusted(0, 0, signWidth, 0), count, index);
        const QRectF sign = takeRight(tile, signWidth);
        if (index + 1 < count) {
            sketch.text(sign, index + 2 == count ? "=" : "+", theme().quiet, textFont(13), Qt::AlignHCenter);
        }
        sketch.fill(tile, theme().card, 8);
        if (index == 0 && selectedPart() == Part::Embedding) {
            sketch.outline(tile, theme().text, 8, 1.5);
        }
        term.hint.box = tile;
        sketch.spot(term.hint);
        const bool isKnown = heads != nullptr || (index != 1 && index + 2 != count);
        tile.adjust(8, 3, -2, -4);
        sketch.text(takeTop(tile, 21), isKnown ? pushText(term.value, 3).remove('+') : "…", term.color,
                    figureFont(count > 5 ? 13 : 15, QFont::DemiBold));
        sketch.text(tile, term.caption, theme().quiet, textFont(tile.width() < 76 ? 10 : 11));
    }
}

void AttributionTool::drawHeads(Sketch& sketch, const LayerRows& rows, const QRectF& column,
                                const HeadPushes& heads) const {
    const float scale = magnitudePercentile(heads.pushes, 1);
    const ModelEdits& edits = state().inspection()->edits;
    const auto decorate = [&](const QRectF& cell, const Peak& peak) {
        const QColor ink = inkOn(signedShade(peak.value, scale));
        const QString figure = peak.value == 0 && headFactor(edits, peak.row, peak.column) == 0 ? tr("off")
                               : std::abs(peak.value) >= scale / 6 && scale > 0
                                   ? pushText(peak.value, 1).remove('+')
                                   : QString();
        const double width = textWidth(figure, figureFont(10));
        const bool showsFigure = !figure.isEmpty() && cell.height() >= 10 && width <= cell.width();
        const bool showsBadge = !showsFigure || width + 10 <= cell.width();
        if (showsFigure) {
            sketch.text(cell.adjusted(0, 0, showsBadge && width + 18 > cell.width() ? -8 : 0, 0), figure, ink,
                        figureFont(10), Qt::AlignHCenter);
        }
        if (showsBadge) {
            state().badges(peak.row, peak.column).drawIn(sketch, cell, ink);
        }
    };
    drawLayerGrid(
        sketch, rows, column,
        {.values = heads.pushes,
         .columns = heads.heads,
         .shade = [scale](float push) { return signedShade(push, scale); },
         .marked = selectedPart() == Part::Head ? std::optional(std::pair(state().layer(), state().head()))
                                                : std::nullopt,
         .decorate = decorate,
         .hint = [this, &heads](const Peak& peak) { return hintOfHead(heads, peak.row, peak.column); }});
}

void AttributionTool::drawFeedForwards(Sketch& sketch, const LayerRows& rows, const QRectF& column) const {
    const std::vector<float>& pushes = state().attribution().feedForward;
    const Statistics range = statisticsOf(pushes);
    const bool hasFigures = rows.pitch() >= 11;
    for (std::uint32_t layer = rows.view.begin; layer < rows.view.end; ++layer) {
        QRectF row = rows.rowIn(column, layer);
        if (selectedPart() == Part::FeedForward && layer == state().layer()) {
            sketch.outline(row.adjusted(-4, -1, 4, 1), theme().text, 3, 1.5);
        }
        if (hasFigures) {
            sketch.text(takeRight(row, 34, 2), pushText(pushes[layer], 1), theme().quiet, figureFont(10),
                        Qt::AlignRight);
        }
        drawSignedBar(sketch, row, pushes[layer], range.minimum, range.maximum);
    }
    sketch.spot(column, [this, rows, column](QPointF point) {
        Hint hint = hintOfFeedForward(rows.layerAt(point.y()));
        hint.box = rows.rowIn(column, rows.layerAt(point.y()));
        return hint;
    });
}

void AttributionTool::drawRunningTotal(Sketch& sketch, const LayerRows& rows, const QRectF& column) const {
    const std::vector<float> sums = state().attribution().runningLogit();
    const Statistics range = statisticsOf(sums);
    const double low = std::min(range.minimum, 0.0);
    const double high = std::max(range.maximum, 0.0);
    const auto xOf = [&](double value) {
        return column.left() + column.width() * std::abs(reachOf(value - low, high - low));
    };
    const QRectF axis(column.left(), column.top() - 15, column.width(), 13);
    sketch.text(axis, pushText(low, 1), theme().quiet, figureFont(10));
    sketch.text(axis, pushText(high, 1), theme().quiet, figureFont(10), Qt::AlignRight);
    QPolygonF line;
    for (std::uint32_t index = 2 * rows.view.begin; index <= 2 * rows.view.end; ++index) {
        line << QPointF(xOf(sums[index]), column.top() + (index / 2.0 - rows.view.begin) * rows.pitch());
    }
    sketch.painter.setPen(Qt::NoPen);
    sketch.painter.setBrush(theme().card);
    sketch.painter.drawPolygon(QPolygonF(line)
                               << QPointF(xOf(0), column.bottom()) << QPointF(xOf(0), column.top()));
    sketch.fill({std::round(xOf(0)), column.top(), 1, column.height()}, theme().line);
    for (qsizetype index = 1; index < line.size(); ++index) {
        sketch.painter.setPen(
            QPen(index % 2 == 1 ? theme().accent : theme().feedForward, 1.8, Qt::SolidLine, Qt::RoundCap));
        sketch.painter.drawLine(line[index - 1], line[index]);
    }
    sketch.spot(column, [this, rows, column, sums](QPointF point) {
        const std::uint32_t layer = rows.layerAt(point.y());
        Hint hint = hintOfPlace(state(),
                                tr("Layer %1: %2 after its heads, and %3 after its FFN")
                                    .arg(QString::number(layer), figureText(sums[2 * layer + 1], 2),
                                         figureText(sums[2 * layer + 2], 2)),
                                {.layer = layer, .step = Step::FeedForwardSum});
        hint.box = rows.rowIn(column, layer);
        return hint;
    });
}

} // namespace lamella
