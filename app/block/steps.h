#pragma once

#include "block/block_state.h"
#include "widgets/canvas.h"

namespace lamella {

/// One of the cards under a step's plots. Its drawing returns a remark for the card's corner.
struct StepCard {
    QString title;
    std::function<QString(Sketch&, QRectF)> draw;
};

/// One step's detail view. It is made for one drawing, and refers to the state that it was made from.
struct StepPage {
    QString title;
    QString sentences;
    /// Rich text. It holds only symbols and figures, never text from a model.
    QString formula;
    /// The formula again with this token's numbers, as plain text.
    QString worked;
    Canvas::Draw draw;
    /// "Explain this number" comes after these.
    std::vector<StepCard> cards;
    /// Whether `draw` takes the cards' room too.
    bool fillsPage = false;
};

StepPage embeddingStep(BlockState& state);
StepPage inputStep(BlockState& state);
/// `output` is one of the three norms of the stream.
StepPage normStep(BlockState& state, Tap output);
StepPage projectionsStep(BlockState& state);
StepPage headNormStep(BlockState& state);
StepPage ropeStep(BlockState& state);
StepPage attentionStep(BlockState& state);
StepPage headPartsStep(BlockState& state);
/// `feedForward` chooses the second of a block's two.
StepPage sumStep(BlockState& state, bool feedForward);
StepPage feedForwardStep(BlockState& state);
StepPage logitsStep(BlockState& state);
StepPage drawStep(BlockState& state);

StepCard explanationCard(BlockState& state);
/// The selected score, as if its two tokens came later.
StepCard shiftCard(BlockState& state);
/// The predicted logit as the parts arrive, with one marked: 0 is the embedding, and each layer adds two.
StepCard runningLogitCard(BlockState& state, std::optional<std::uint32_t> marked);

void drawOneHead(Sketch& sketch, QRectF area, BlockState& state);
void drawFullMap(Sketch& sketch, QRectF area, BlockState& state);
void drawWavelengths(Sketch& sketch, QRectF area, BlockState& state, std::uint32_t marked);
void drawSamplingSliders(Sketch& sketch, QRectF area, BlockState& state);

} // namespace lamella
