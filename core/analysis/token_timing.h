#pragma once

#include "session/operation_timing.h"
#include "session/session.h"

#include <optional>
#include <vector>

namespace lamella {

/// The operations of one decode step, in order, each with the median of its times.
struct TokenTiming {
    std::vector<OperationTiming> operations;
    std::uint32_t rounds = 0;

    /// With no layer, those before and after the blocks.
    std::vector<OperationTiming> inLayer(std::optional<std::uint32_t> layer) const;
    OperationTiming ofBlocks() const;
};

/// Decodes `tokens[position]` a few times, on forks of a sequence that holds the tokens before it.
TokenTiming timeToken(Session& session, const Sequence& sequence, std::span<const TokenId> tokens,
                      std::uint32_t position, const Progress& progress = {});

OperationTiming totalOf(std::span<const OperationTiming> operations);

} // namespace lamella
