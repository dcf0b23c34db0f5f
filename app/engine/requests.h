#pragma once

#include "engine/transcript.h"

#include <QString>

#include <cstdint>
#include <optional>
#include <string>

namespace lamella {

/// Rises with each request, and comes back with each answer, so that a stale one can be dropped.
using Request = std::uint64_t;

struct ReplyRequest {
    SharedTranscript transcript;
    /// With none, the last reply goes on.
    std::optional<std::string> message;
    Sampling sampling;
    std::uint32_t maxTokens = UINT32_MAX;
};

struct ReplyEnd {
    enum class Reason : std::uint8_t { Finished, Stopped, Length, ContextFull, Failed };
    Reason reason = Reason::Stopped;
    /// The conversation's length with the message, also when it did not fit.
    std::size_t tokens = 0;
    QString error;
};

struct Activity {
    /// The first two count bytes, and the last tokens.
    enum class Stage : std::uint8_t { Downloading, Loading, Reading };
    Stage stage = Stage::Loading;
    std::uint64_t done = 0;
    std::uint64_t total = 0;
};

} // namespace lamella
