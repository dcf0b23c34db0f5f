#pragma once

#include "analysis/preference.h"
#include "lab/lab_parts.h"

// The Preference tool's drawings.
namespace lamella {

class ScrolledCanvas;

/// A calculator's answers are probabilities; a model's are too small to read but as logs.
enum class AnswerUnit : std::uint8_t { Probability, LogProbability };

/// The figures, how each answer moved, and the loss's curve.
void drawDpoOverview(Sketch& sketch, QRectF area, const DpoTerms& terms, AnswerUnit unit);
/// The sum with its numbers, beside the loss for every pair of log ratios.
void drawDpoWorking(Sketch& sketch, QRectF area, const DpoTerms& terms);

/// Each token of one answer under both models. `scale` is the log ratio that gets the full tint.
void drawAnswerTokens(Sketch& sketch, QRectF area, const QString& title, const BySide<AnswerScore>& answer,
                      const Tokenizer& tokenizer, double scale, ScrolledCanvas& canvas);

} // namespace lamella
