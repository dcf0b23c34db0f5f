#pragma once

#include "block/block_state.h"
#include "widgets/sketch.h"

// The painted areas of the Block page. Each but the invitation needs an inspection.
namespace lamella {

void drawInvitation(Sketch& sketch, QRectF area);
void drawLayerRail(Sketch& sketch, QRectF area, BlockState& state);
void drawDiagram(Sketch& sketch, QRectF area, BlockState& state);
/// The diagram for the steps outside the blocks.
void drawModelDiagram(Sketch& sketch, QRectF area, BlockState& state);
/// The diagram's query heads, over the KV heads that they share.
void drawHeadGroups(Sketch& sketch, QRectF area, BlockState& state);
void drawStepDetail(Sketch& sketch, QRectF area, BlockState& state);
/// After the last of the selected step's cards comes the first.
void showNextCard(BlockState& state);

} // namespace lamella
