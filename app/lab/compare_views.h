#pragma once

#include "lab/compare_job.h"
#include "lab/lab_parts.h"

// The Compare tool's drawings.
namespace lamella {

class ScrolledCanvas;

/// What is on show. The drawings need it to have a result.
struct CompareState {
    std::shared_ptr<const CompareResult> result;
    /// Whether the figures and the tint count only the replies.
    bool repliesOnly = false;
    ComparisonSummary summary;
    /// For each position; 0 where it is not counted.
    std::vector<float> countedKl;
    std::uint32_t position = 0;
    /// Null until the selected position has been looked at.
    std::shared_ptr<const CloseLook> look;
    bool isLooking = false;

    std::function<void(std::uint32_t)> select;
    std::function<void(bool)> setRepliesOnly;
    std::function<void()> lookCloser;

    const Comparison& comparison() const { return result->comparison; }
    const Tokenizer& tokenizer() const { return result->setups.first.model->tokenizer; }
    bool counts(std::size_t at) const { return !repliesOnly || result->inReply[at]; }
};

/// The colour of disagreement, `amount` of the way from none to the most.
QColor disagreementShade(double amount);

void drawCompareFigures(Sketch& sketch, QRectF area, const CompareState& state);
void drawComparedText(Sketch& sketch, QRectF area, const CompareState& state, ScrolledCanvas& canvas);
void drawComparedChoices(Sketch& sketch, QRectF area, const CompareState& state);
void drawDrift(Sketch& sketch, QRectF area, const CompareState& state);
void drawComparedSettings(Sketch& sketch, QRectF area, const CompareState& state, ScrolledCanvas& canvas);

} // namespace lamella
