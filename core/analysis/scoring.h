#pragma once

#include "session/session.h"

#include <optional>
#include <vector>

namespace lamella {

struct Score {
    /// Natural logs: one for each token after the first.
    std::vector<double> logProbabilities;
    /// Empty for a single token, which nothing predicts.
    std::optional<double> perplexity;
};

/// How likely the model finds each token, given those before it. Progress is in tokens.
Score scoreTokens(Session& session, Sequence& sequence, std::span<const TokenId> tokens,
                  const Progress& progress = {}, const Session::LogitsVisitor& alsoVisit = {});

} // namespace lamella
