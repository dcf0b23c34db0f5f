#pragma once

#include "session/session.h"
#include "text/stop_filter.h"
#include "text/text_stream.h"

#include <optional>
#include <string>
#include <vector>

namespace lamella {

struct GenerationOptions {
    Sampling sampling;
    std::uint32_t maxTokens = UINT32_MAX;
    /// How many of the likeliest tokens each WrittenToken carries. With 0, its probability is not worked out.
    std::uint32_t alternatives = 0;
};

/// `EndToken` stands for a stop string too.
enum class StopReason : std::uint8_t { EndToken, Length, Context };

struct WrittenToken {
    TokenId id = 0;
    /// The characters that this token completes, once they cannot be part of a stop string.
    std::string text;
    /// The model's own, at temperature 1.
    float probability = 0;
    std::vector<Candidate> alternatives;
};

/// Writes a reply one token a call, so that its owner can inspect or stop between two.
class Generation {
public:
    /// Throws an Error when the prompt is empty or longer than the context, or for an unsupported sampler.
    Generation(Session& session, Sequence& sequence, Tokens prompt, const GenerationOptions& options);

    /// Empty once there is a stop reason. The first call reads the prompt, with progress in tokens.
    std::optional<WrittenToken> next(const Progress& progress = {});
    /// `next`, for a caller that has the logits after `tokens()` already, as a batch does.
    WrittenToken write(std::span<const float> logits);

    std::optional<StopReason> stopReason() const { return stopReason_; }
    /// The prompt and all that was written, the end token included. Never longer than the context.
    const Tokens& tokens() const { return tokens_; }
    std::span<const TokenId> written() const { return std::span(tokens_).subspan(promptLength_); }
    /// The reply so far, without the end token or stop string.
    const std::string& text() const { return text_; }
    /// Those that the last token was chosen from. They are valid until the Session's next call.
    std::span<const float> logits() const { return logits_; }

private:
    std::vector<Draw> upcomingDraws() const;
    void checkRoom();

    Session& session_;
    Sequence& sequence_;
    GenerationOptions options_;
    Sampler sampler_;
    Tokens tokens_;
    std::size_t promptLength_;
    std::span<const float> logits_;
    TextStream stream_;
    StopFilter stops_;
    std::string text_;
    std::optional<StopReason> stopReason_;
};

} // namespace lamella
