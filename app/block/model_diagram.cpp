#include "block/diagram_parts.h"
#include "block/step_parts.h"
#include "block/views.h"

#include "widgets/figures.h"
#include "widgets/token_text.h"

#include <algorithm>
#include <cmath>

namespace lamella {
namespace {

void drawTokenChip(Sketch& sketch, const QRectF& row, const QString& caption, const QString& token,
                   const QString& remark, const QColor& color) {
    sketch.fill(row, theme().card, 8);
    QRectF inside = row.adjusted(10, 0, -10, 0);
    takeLeft(inside, sketch.text(inside, caption, theme().quiet, textFont(11)), gridUnit);
    takeRight(inside, sketch.text(inside, remark, theme().quiet, figureFont(10), Qt::AlignRight), gridUnit);
    sketch.word(inside, token, color, textFont(14, QFont::DemiBold));
}

void drawBlockStack(Sketch& sketch, QRectF area, BlockState& state) {
    const ModelSpec& spec = state.spec();
    sketch.outline(area.adjusted(-7, 0, 7, 0), theme().line, 8);
    area.adjust(0, 5, 0, -9);
    takeHeading(sketch, area,
                spec.layers == 1 ? QObject::tr("1 block") : QObject::tr("%1 blocks").arg(spec.layers),
                QObject::tr("the stream after each"));
    HeatMap map{
        .shade = HeatMap::Shade::SignedByRow,
        .describe =
            [](const Peak& peak) { return QObject::tr("Layer %1: h″[%2]").arg(peak.row).arg(peak.column); },
        .pick =
            [&state](const Peak& peak) {
                state.cursor().open({{Tap::ResidualOut, peak.row}, 0, peak.column});
            }};
    for (std::uint32_t layer = 0; layer < spec.layers; ++layer) {
        map.rows.push_back(state.trace().at(Tap::ResidualOut, layer).values);
    }
    takeLeft(area, 26);
    drawRowNumbers(sketch, drawHeatMap(sketch, area.adjusted(0, 2, 0, 0), map), theme().quiet, {});
}

} // namespace

void drawModelDiagram(Sketch& sketch, QRectF area, BlockState& state) {
    const double rowHeight = nodeHeightIn(area);
    const double gap = std::clamp(std::floor(area.height() / 26), 16.0, 30.0);
    takeTop(area, 4);
    const QRectF read = takeTop(area, 32, gap - 10);
    const QRectF embedding = takeTop(area, rowHeight, gap);
    const QRectF written = takeBottom(area, 32, gap);
    const QRectF logits = takeBottom(area, rowHeight, gap - 6);
    const QRectF norm = takeBottom(area, rowHeight, gap - 10);

    const double x = std::round(area.center().x());
    const auto link = [&](const QRectF& from, double to, Step step) {
        const bool isReached =
            (step == Step::Embedding) == (state.step() == Step::Embedding) && step <= state.step();
        drawWire(sketch, QList<QPointF>{{x, from.bottom()}, {x, to}},
                 isReached ? theme().accent : theme().neutral, isReached);
    };
    link(read, nodeStripOf(embedding).top(), Step::Embedding);
    link(embedding, area.top(), Step::Embedding);
    link(area, nodeStripOf(norm).top(), Step::FinalNorm);
    link(norm, nodeStripOf(logits).top(), Step::Logits);
    link(logits, written.top(), Step::Draw);

    drawStepFrame(sketch, read | embedding, state, Step::Embedding);
    drawStepFrame(sketch, norm, state, Step::FinalNorm);
    drawStepFrame(sketch, logits, state, Step::Logits);
    drawStepFrame(sketch, written.adjusted(0, -3, 0, -1), state, Step::Draw);
    const Prediction& prediction = state.prediction();
    drawTokenChip(sketch, read, QObject::tr("Reads"),
                  quotedToken(state.model().tokenizer, state.trace().token),
                  QObject::tr("id %1").arg(state.trace().token), theme().text);
    drawNode(sketch, embedding, state, QObject::tr("Embedding"), Tap::Embedding);
    drawBlockStack(sketch, area, state);
    drawNode(sketch, norm, state, "RMSNorm", Tap::FinalNorm);
    drawNode(sketch, logits, state, QObject::tr("Logits"), Tap::Logits);
    drawTokenChip(
        sketch, written, state.inspection()->wroteNext ? QObject::tr("Writes") : QObject::tr("Predicts"),
        state.quotedPrediction(),
        std::isnan(prediction.token.probability) ? "NaN" : percentText(prediction.token.probability),
        theme().accent);
}

} // namespace lamella
