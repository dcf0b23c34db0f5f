#include "analysis/scoring.h"

#include <cmath>
#include <numeric>

namespace lamella {

Score scoreTokens(Session& session, Sequence& sequence, std::span<const TokenId> tokens,
                  const Progress& progress, const Session::LogitsVisitor& alsoVisit) {
    Score score;
    const auto read = [&](std::uint32_t position, std::span<const float> logits) {
        if (position + 1 < tokens.size()) {
            score.logProbabilities.push_back(logits[tokens[position + 1]] - logSumExp(logits));
        }
        if (alsoVisit) {
            alsoVisit(position, logits);
        }
    };
    session.visitLogits(sequence, tokens, read, progress);
    const std::vector<double>& logs = score.logProbabilities;
    if (!logs.empty()) {
        score.perplexity =
            std::exp(-std::reduce(logs.begin(), logs.end()) / static_cast<double>(logs.size()));
    }
    return score;
}

} // namespace lamella
