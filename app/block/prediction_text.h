#pragma once

#include "analysis/prediction.h"
#include "engine/replies.h"

#include <QString>

// What the pages' headers say of an inspected token's prediction.
namespace lamella {

class Selection;

Prediction predictionOf(const Inspection& inspection);

QString chanceText(const Candidate& candidate);

/// Why the token that followed is not the likeliest, or that another token is being opened; often empty.
QString predictionNote(const Inspection& inspection, const Prediction& prediction,
                       const Selection& selection);

} // namespace lamella
