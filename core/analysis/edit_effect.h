#pragma once

#include "session/generation.h"

#include <array>
#include <functional>

// What edits change in a prediction and in a reply.
namespace lamella {

/// A fork of `kept` that holds `tokens`. `kept` reads those that it lacks, a few at a time with a call of
/// `between` after each. The rows that it has are left as they are, so that its replays stay exact.
Sequence forkHolding(Session& session, Sequence& kept, std::span<const TokenId> tokens,
                     const std::function<void()>& between, const Progress& progress = {});

/// How one position's prediction moved, at temperature 1.
struct PredictionShift {
    struct Row {
        TokenId id = 0;
        float before = 0;
        float after = 0;
    };
    /// The likeliest on either side, by the larger of their two probabilities.
    std::vector<Row> rows;
    Row likeliestBefore;
    Row likeliestAfter;
    /// `sum before * log(before / after)`, in nats.
    double divergence = 0;
    double entropyBitsBefore = 0;
    double entropyBitsAfter = 0;
};

PredictionShift shiftOf(std::span<const float> before, std::span<const float> after, std::size_t rows);

/// The reply to one prompt without the edits, and with them.
struct ReplyPair {
    struct Reply {
        std::string text;
        std::optional<StopReason> stopReason;
    };
    std::array<Reply, 2> replies;

    bool isComplete() const { return replies[0].stopReason && replies[1].stopReason; }
};

/// Writes a token on each sequence in turn, from the same seed, and calls `visit` after each turn. That may
/// use the Session. Progress is in turns.
ReplyPair writeReplyPair(Session& session, std::array<Sequence, 2> sequences, const Tokens& prompt,
                         const GenerationOptions& options, const std::function<void(const ReplyPair&)>& visit,
                         const Progress& progress = {});

} // namespace lamella
