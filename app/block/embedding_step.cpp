#include "block/step_parts.h"
#include "block/steps.h"

#include "analysis/statistics.h"
#include "widgets/figures.h"
#include "widgets/token_text.h"

#include <algorithm>

namespace lamella {
namespace {

/// The rows of the table around the token's own.
void drawTableRows(Sketch& sketch, QRectF area, BlockState& state, std::uint32_t dimension) {
    const Model& model = state.model();
    takeHeading(sketch, area, QObject::tr("The table E"),
                QObject::tr("%1 rows of %2, in %3")
                    .arg(countText(model.spec.vocab), countText(model.spec.hidden),
                         QString::fromUtf8(nameOf(model.weight({WeightRole::Embedding}).type))));
    const TokenId token = state.trace().token;
    const std::uint32_t count = std::min(static_cast<std::uint32_t>(area.height() / 15), model.spec.vocab);
    const TokenId first = std::min(token - std::min(token, count / 2), model.spec.vocab - count);
    std::vector<std::vector<float>> rows;
    for (TokenId id = first; id < first + count; ++id) {
        rows.push_back(model.readRow({WeightRole::Embedding}, id));
    }
    const QRectF names = takeLeft(area, 150, 6);
    const HeatLayout layout =
        drawHeatMap(sketch, area,
                    {.rows = {rows.begin(), rows.end()},
                     .markedRow = token - first,
                     .markedColumn = dimension,
                     .describe =
                         [first](const Peak& peak) {
                             return QString("E[%1, %2]").arg(first + peak.row).arg(peak.column);
                         },
                     .pick =
                         [&state](const Peak& peak) {
                             state.cursor().explain({{Tap::Embedding}, 0, peak.column});
                         }});
    for (TokenId id = first; id < first + count; ++id) {
        QRectF row(names.left(), layout.rowBox(id - first).top(), names.width(),
                   layout.rowBox(id - first).height());
        const QColor color = id == token ? theme().accent : theme().quiet;
        sketch.text(takeLeft(row, 44), QString::number(id), color, figureFont(10));
        sketch.word(row, tokenLabel(model.tokenizer, id), color, textFont(11), Qt::AlignRight);
    }
}

QString drawNeighbours(Sketch& sketch, QRectF area, BlockState& state) {
    constexpr std::size_t mostNeighbours = 24;
    const auto nearest = state.workings().fromWeights(
        Workings::Topic::Neighbours, {}, [](const Inspection& at, const Progress& progress) {
            return nearestTokens(*at.model, at.trace.token, mostNeighbours, progress);
        });
    if (!nearest) {
        drawWaiting(sketch, area, state, Workings::Topic::Neighbours, QObject::tr("Reading the table…"));
        return {};
    }
    const TableRows rows = tableRowsIn(area, nearest->size() / 2);
    for (std::size_t index = 0; index < 2 * rows.count; ++index) {
        const RankedToken& token = (*nearest)[index];
        QRectF column = cellAcross(area.adjusted(0, 0, 28, 0), 2, index / rows.count).adjusted(0, 0, -28, 0);
        takeTop(column, static_cast<double>(index % rows.count) * rows.height);
        QRectF row = takeTop(column, rows.height);
        sketch.word(takeLeft(row, row.width() * 0.45, 6), quotedToken(state.model().tokenizer, token.id),
                    theme().text, textFont(12));
        sketch.text(takeRight(row, 44), figureText(token.score, 2), theme().quiet, figureFont(11),
                    Qt::AlignRight);
        drawShareBar(sketch, row, token.score, theme().neutral);
    }
    return QObject::tr("by the cosine of their rows");
}

} // namespace

StepPage embeddingStep(BlockState& state) {
    const std::span<const float> embedding = state.rowAt(Tap::Embedding);
    const std::uint32_t dimension = state.cursor().column(Tap::Embedding);
    const TokenId token = state.trace().token;
    return {QObject::tr("Embedding"),
            QObject::tr("The token’s id picks one row of a learned table, and those %1 numbers start the "
                        "residual stream. They are the same wherever the token stands: position comes later.")
                .arg(countText(embedding.size())),
            "e = E[ id ]",
            QString("id = %1     e[%2] = E[%1, %2] = %3")
                .arg(token)
                .arg(dimension)
                .arg(figureText(embedding[dimension])),
            [=, &state](Sketch& sketch, QRectF area) {
                drawPlotRows(sketch, takeBottom(area, area.height() * 0.42, gridUnit),
                             {{QObject::tr("e, row %1").arg(token), meanAndRms(embedding),
                               stripOf(state, Tap::Embedding)}},
                             dimension);
                drawTableRows(sketch, area, state, dimension);
            },
            {{QObject::tr("Nearest tokens"),
              [&state](Sketch& sketch, QRectF area) { return drawNeighbours(sketch, area, state); }}}};
}

} // namespace lamella
