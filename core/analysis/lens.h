#pragma once

#include "analysis/vocabulary_reading.h"
#include "session/session.h"

// The logit lens, with the unembedding on the model's device.
namespace lamella {

/// What a position would predict if the model stopped after each of its layers.
struct LensColumn {
    std::uint32_t position = 0;
    std::vector<LensReading> layers;

    /// The layer from which a followed token is the best guess to the end, if it ends as that.
    std::optional<std::uint32_t> settledAt(std::size_t followed) const;
};

/// `trace` holds every layer's output. Each reading keeps the `count` likeliest tokens.
LensColumn lensOf(Session& session, const Trace& trace, std::span<const TokenId> followed, std::size_t count,
                  const Progress& progress = {});

/// One column after another, with nothing kept between them. Progress is in positions.
void visitLens(Session& session, Sequence& sequence, std::span<const TokenId> tokens, Range positions,
               std::span<const TokenId> followed, std::size_t count,
               const std::function<void(const LensColumn&)>& visit, const Progress& progress = {});

} // namespace lamella
