#include "analysis/dpo.h"

#include "base/error.h"
#include "base/wording.h"

#include <algorithm>
#include <cmath>

namespace lamella {

DpoTerms dpoTerms(AnswerLogs policy, AnswerLogs reference, double beta) {
    if (!(beta > 0 && beta <= largestBeta)) {
        throw Error(Core::tr("Beta must be above 0 and at most {}.", largestBeta),
                    Core::tr("{} is usual.", usualBeta));
    }
    const AnswerLogs ratio{policy.chosen - reference.chosen, policy.rejected - reference.rejected};
    const double delta = ratio.chosen - ratio.rejected;
    const double loss = dpoLoss(beta * delta);
    return {policy, reference, beta, ratio, delta, beta * delta, std::exp(-loss), loss};
}

double dpoReward(double policyLog, double referenceLog, double beta) {
    return beta * (policyLog - referenceLog);
}

double dpoLoss(double margin) {
    // In this form neither a large nor a very negative margin overflows.
    return std::max(-margin, 0.0) + std::log1p(std::exp(-std::abs(margin)));
}

DpoTerms DpoExample::terms() const {
    return dpoTerms({std::log(policy.chosen), std::log(policy.rejected)},
                    {std::log(reference.chosen), std::log(reference.rejected)}, beta);
}

CsvTable tableOf(const DpoTerms& terms) {
    CsvTable table({"policy_chosen", "policy_rejected", "reference_chosen", "reference_rejected", "beta",
                    "delta", "margin", "loss"});
    table.add({terms.policy.chosen, terms.policy.rejected, terms.reference.chosen, terms.reference.rejected,
               terms.beta, terms.delta, terms.margin, terms.loss});
    return table;
}

} // namespace lamella
