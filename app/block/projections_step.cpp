#include "block/step_parts.h"
#include "block/steps.h"

#include "analysis/statistics.h"
#include "base/units.h"

#include <algorithm>
#include <array>

namespace lamella {
namespace {

constexpr std::array projectionTaps{Tap::Query, Tap::Key, Tap::Value};
constexpr std::array projectionSymbols{"q", "k", "v"};

QColor projectionColor(std::uint32_t which) {
    return std::array{theme().query, theme().key, theme().value}[which];
}

/// One value of the selected head's q, k or v. Its pick counts through the three in turn.
struct ProjectionCell {
    std::uint32_t which = 0;
    std::uint32_t row = 0;
    std::uint32_t column = 0;

    QString name() const { return QString("%1[%2, %3]").arg(projectionSymbols[which]).arg(row).arg(column); }
};

ProjectionCell pickedProjection(const BlockState& state) {
    const std::uint32_t pick =
        pickedOrStrongest(state, BlockState::Pick::Projection, state.at(Tap::Query).row(state.head()));
    const std::uint32_t which = pick / state.spec().headDim;
    return {which, which == 0 ? state.head() : state.kvHead(), pick % state.spec().headDim};
}

void drawProjectionMaps(Sketch& sketch, QRectF area, BlockState& state, const ProjectionCell& picked) {
    const ModelSpec& spec = state.spec();
    const std::array titles{QObject::tr("Queries"), QObject::tr("Keys"), QObject::tr("Values")};
    area.adjust(60, 0, 12, 0);
    for (std::uint32_t which = 0; which < 3; ++which) {
        QRectF column = cellAcross(area, 3, which).adjusted(0, 0, -12, 0);
        const TensorView& tensor = state.at(projectionTaps[which]);
        takeHeading(sketch, column, titles[which], QString("%1×%2").arg(tensor.rows).arg(tensor.columns),
                    projectionColor(which));
        const HeatLayout layout = drawHeatMap(
            sketch, column,
            {.rows = rowsOf(tensor),
             .group = which == 0 ? spec.headsPerKvHead() : 1,
             .markedRow = which == 0 ? state.head() : state.kvHead(),
             .markedColumn = which == picked.which ? std::optional(picked.column) : std::nullopt,
             .describe =
                 [which](const Peak& peak) {
                     return ProjectionCell{which, peak.row, peak.column}.name();
                 },
             .pick =
                 [&state, which](const Peak& peak) {
                     if (which == 0 || peak.row != state.kvHead()) {
                         state.selection().setHead(peak.row *
                                                   (which == 0 ? 1 : state.spec().headsPerKvHead()));
                     }
                     state.pick(BlockState::Pick::Projection, which * state.spec().headDim + peak.column);
                 }});
        if (which == 0) {
            drawRowNumbers(sketch, layout, theme().query, state.head());
            drawKvHeadNames(sketch, layout, state);
        }
    }
}

void takeCacheFigures(Sketch& sketch, QRectF& area, const CacheShape& cache, std::uint32_t heads) {
    const auto bytes = [](const CacheShape& shape) {
        return QString::fromStdString(formatBytes(shape.bytesPerToken()));
    };
    CacheShape layer = cache;
    layer.layers = 1;
    CacheShape unshared = cache;
    unshared.kvHeads = heads;
    const std::string_view type = nameOf(cache.type);
    takeFigures(sketch, area,
                {{bytes(layer), QObject::tr("cached: 2×%1×%2 in %3")
                                    .arg(cache.kvHeads)
                                    .arg(cache.headDim)
                                    .arg(QString::fromUtf8(type))},
                 {bytes(cache), QObject::tr("a token, over %1 layers").arg(cache.layers)},
                 {bytes(unshared), QObject::tr("if no heads shared K and V")}});
}

} // namespace

StepPage projectionsStep(BlockState& state) {
    const ProjectionCell cell = pickedProjection(state);
    const std::uint32_t index = cell.row * state.spec().headDim + cell.column;
    const ExplainedSum sum =
        explainProjection(state.model(), state.trace(), {projectionTaps[cell.which], state.layer()}, index);
    QStringList formulas;
    for (std::uint32_t which = 0; which < 3; ++which) {
        const QString symbol = projectionSymbols[which];
        formulas << inked(symbol, projectionColor(which)) +
                        QString(state.spec().qkvBias ? " = W<sub>%1</sub> x + b<sub>%1</sub>"
                                                     : " = W<sub>%1</sub> x")
                            .arg(symbol.toUpper());
    }
    return {QObject::tr("Queries, keys and values"),
            QObject::tr("Three matrices turn x into what each head asks for, what this token answers to, and "
                        "what it hands "
                        "over. Keys and values go into the cache; queries are used once."),
            formulas.join("        "),
            QObject::tr("%1 = (row %2 of W) · x%3 = %4")
                .arg(cell.name(), QString::number(index), state.spec().qkvBias ? " + b" : "",
                     figureText(sum.total)),
            [&state, cell, sum](Sketch& sketch, QRectF area) {
                const QRectF card =
                    takeCard(sketch, area, std::clamp(area.height() * 0.37, 150.0, 260.0),
                             QObject::tr("Explain this number: %1").arg(figureText(sum.total)),
                             QObject::tr("%1 products; click any cell above").arg(sum.terms.size()));
                drawExplainedSum(sketch, card, sum,
                                 {"W", projectionColor(cell.which), "x", theme().quiet, cell.name()});
                if (state.cache()) {
                    QRectF figures = takeBottom(area, 46, 10);
                    takeCacheFigures(sketch, figures, *state.cache(), state.spec().heads);
                }
                drawProjectionMaps(sketch, area, state, cell);
            }};
}

} // namespace lamella
