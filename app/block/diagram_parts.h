#pragma once

#include "block/block_state.h"
#include "widgets/sketch.h"

// What the diagram of a block and that of the whole model are both made of.
namespace lamella {

/// Of a label over a strip.
double nodeHeightIn(const QRectF& diagram);
QRectF nodeStripOf(const QRectF& node);

/// A tap as a live strip under its name and shape. A click on a cell explains it in its own step.
void drawNode(Sketch& sketch, const QRectF& node, BlockState& state, const QString& name, Tap tap);
/// Around a step's nodes: lit while it is selected, and a click selects it.
void drawStepFrame(Sketch& sketch, const QRectF& nodes, BlockState& state, Step step);
/// `flows` when the token has come this way.
void drawWire(Sketch& sketch, const QPainterPath& path, const QColor& color, bool flows, double width = 1.5);
void drawWire(Sketch& sketch, const QPolygonF& corners, const QColor& color, bool flows, double width = 1.5);

} // namespace lamella
