#pragma once

#include "analysis/csv_table.h"

namespace lamella {

/// The log-probabilities that one model gives two whole answers.
struct AnswerLogs {
    double chosen = 0;
    double rejected = 0;
};

/// Direct preference optimisation's loss for one pair, with each step to it.
struct DpoTerms {
    AnswerLogs policy;
    AnswerLogs reference;
    double beta = 0;
    /// `log(policy / reference)` of each answer.
    AnswerLogs ratio;
    /// The chosen answer's ratio less the rejected one's.
    double delta = 0;
    /// `beta * delta`, the gap between the two rewards.
    double margin = 0;
    /// `sigmoid(margin)`: how likely those rewards make the preference.
    double probability = 0;
    double loss = 0;
};

inline constexpr double largestBeta = 1000;
inline constexpr double usualBeta = 0.1;

/// Throws an Error unless `beta` is above 0 and at most `largestBeta`.
DpoTerms dpoTerms(AnswerLogs policy, AnswerLogs reference, double beta);
double dpoReward(double policyLog, double referenceLog, double beta);
/// `-log sigmoid(margin)`, which is ln 2 at 0.
double dpoLoss(double margin);

/// The calculator's inputs. It starts on a case where the loss falls although the chosen answer has become
/// less likely.
struct DpoExample {
    struct Probabilities {
        double chosen = 0;
        double rejected = 0;
    };
    Probabilities reference{0.1, 0.1};
    Probabilities policy{0.08, 0.02};
    double beta = 1;

    DpoTerms terms() const;
};

/// One row.
CsvTable tableOf(const DpoTerms& terms);

} // namespace lamella
