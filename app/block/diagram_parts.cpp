#include "block/diagram_parts.h"

#include "block/step_parts.h"

#include <algorithm>
#include <cmath>

namespace lamella {
namespace {

constexpr double nodeLabelHeight = 17;

} // namespace

double nodeHeightIn(const QRectF& diagram) {
    return nodeLabelHeight + std::clamp(std::floor(diagram.height() / 48), 10.0, 20.0);
}

QRectF nodeStripOf(const QRectF& node) {
    return node.adjusted(0, nodeLabelHeight, 0, 0);
}

void drawNode(Sketch& sketch, const QRectF& node, BlockState& state, const QString& name, Tap tap) {
    const TensorView& tensor = state.at(tap);
    const bool hasHeads = infoOf(tap).rows != Axis::None;
    const QColor color = tap == Tap::AttentionOut ? theme().text : tapColor(tap);
    QRectF label(node.topLeft(), QSizeF(node.width(), nodeLabelHeight - 1));
    takeLeft(label, sketch.text(label, name, color, textFont(11, QFont::DemiBold)), 4);
    // Wires pass down the right of Q, K and V.
    label.setRight(label.right() - (hasHeads ? 6 : 0));
    const QString shape =
        (hasHeads ? QString("%1×").arg(tensor.rows) : QString()) + QString::number(tensor.columns);
    if (textWidth(shape, figureFont(10)) <= label.width()) {
        sketch.text(label, shape, theme().quiet, figureFont(10), hasHeads ? Qt::AlignLeft : Qt::AlignRight);
    }
    const auto cellOf = [at = state.cursor().cellAt(tap, 0).at,
                         columns = tensor.columns](std::uint32_t index) {
        return TraceCell{at, index / columns, index % columns};
    };
    const TraceCell explained = state.cursor().cell();
    drawStrip(sketch, nodeStripOf(node),
              {.values = tensor.values,
               .marked = explained.at.tap == tap
                             ? std::optional(explained.row * tensor.columns + explained.column)
                             : std::nullopt,
               .pick =
                   [&state, cellOf, tap](std::uint32_t index) {
                       state.selection().setStep(stepOf(tap));
                       state.cursor().explain(cellOf(index));
                   },
               .zoomable = false,
               .describe = [cellOf](std::uint32_t index) { return cellText(cellOf(index)); }},
              hasHeads ? color : theme().line);
}

void drawStepFrame(Sketch& sketch, const QRectF& nodes, BlockState& state, Step step) {
    const QRectF frame = nodes.adjusted(-7, -2, 7, 6);
    if (state.step() == step) {
        sketch.outline(frame, theme().accent, 8, 1.8);
    }
    sketch.spot({.box = frame, .click = [&state, step] { state.selection().setStep(step); }});
}

void drawWire(Sketch& sketch, const QPainterPath& path, const QColor& color, bool flows, double width) {
    sketch.painter.strokePath(path, QPen(color, width, Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin));
    if (flows) {
        sketch.flow(path);
    }
}

void drawWire(Sketch& sketch, const QPolygonF& corners, const QColor& color, bool flows, double width) {
    QPainterPath path;
    path.addPolygon(corners);
    drawWire(sketch, path, color, flows, width);
}

} // namespace lamella
