#pragma once

#include "conversation/token_score.h"
#include "conversation/transcript.h"

#include <QString>

#include <cstdint>
#include <vector>

namespace lamella {

/// Rises with each request, and comes back with each answer, so that a stale one can be dropped.
using Request = std::uint64_t;

/// The model goes on from the transcript's last token.
struct ReplyRequest {
    SharedTranscript transcript;
    Sampling sampling;
    std::uint32_t maxTokens = UINT32_MAX;
};

struct ScoredToken {
    TokenId id = 0;
    TokenScore score;
};

/// The tokens since the last report.
struct ReplyPart {
    std::vector<ScoredToken> tokens;
    /// Since the reply's first token; 0 until there is a second.
    float tokensPerSecond = 0;
};

struct ReplyEnd {
    Ending ending = Ending::Stopped;
    QString error;
};

struct Activity {
    /// Loading counts bytes, and reading tokens.
    enum class Stage : std::uint8_t { Loading, Reading };
    Stage stage = Stage::Loading;
    std::uint64_t done = 0;
    std::uint64_t total = 0;
};

} // namespace lamella
