#pragma once

#include "block/block_state.h"
#include "widgets/canvas.h"

namespace lamella {

/// One step's detail view. It is made for one drawing, and refers to the state that it was made from.
struct StepPage {
    QString title;
    QString sentences;
    /// Rich text. It holds only symbols and figures, never text from a model.
    QString formula;
    /// The formula again with this token's numbers, as plain text.
    QString worked;
    Canvas::Draw draw;
};

StepPage inputStep(BlockState& state);
/// `feedForward` chooses the second of a block's two.
StepPage normStep(BlockState& state, bool feedForward);
StepPage projectionsStep(BlockState& state);
StepPage ropeStep(BlockState& state);
StepPage attentionStep(BlockState& state);
StepPage outputStep(BlockState& state);
StepPage sumStep(BlockState& state, bool feedForward);
StepPage feedForwardStep(BlockState& state);

} // namespace lamella
