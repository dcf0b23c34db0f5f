#include "block/prediction_text.h"

#include "shell/selection.h"
#include "widgets/figures.h"
#include "widgets/token_text.h"

#include <cmath>

namespace lamella {

Prediction predictionOf(const Inspection& inspection) {
    const std::size_t next = std::size_t{inspection.trace.position} + 1;
    return predictionOf(inspection.trace.at(Tap::Logits).values,
                        next < inspection.tokens.size() ? std::optional(inspection.tokens[next])
                                                        : std::nullopt,
                        inspection.wroteNext);
}

QString chanceText(const Candidate& candidate) {
    return std::isnan(candidate.probability) ? QObject::tr("logits not finite")
                                             : percentText(candidate.probability);
}

QString predictionNote(const Inspection& inspection, const Prediction& prediction,
                       const Selection& selection) {
    const auto named = [&](const Candidate& other) {
        return quotedToken(inspection.model->tokenizer, other.id) + " (" + chanceText(other) + ")";
    };
    if (const auto token = selection.token();
        token && *token != inspection.trace.position && !selection.follows()) {
        return QObject::tr("Opening token %1…").arg(*token);
    }
    if (prediction.likelier) {
        return (inspection.wroteWithOtherEdits ? QObject::tr("Written before the edits changed; now %1 leads")
                                               : QObject::tr("Sampling chose it over the likelier %1"))
            .arg(named(*prediction.likelier));
    }
    return prediction.prompted ? QObject::tr("The prompt goes on with %1").arg(named(*prediction.prompted))
                               : QString();
}

} // namespace lamella
