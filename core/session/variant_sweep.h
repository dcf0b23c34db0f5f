#pragma once

#include "session/pass_runner.h"

namespace lamella {

/// The work of Session::visitVariants. `sequence` holds all of `tokens`, or all but the last.
void sweepVariants(PassRunner& runner, const Sequence& sequence, std::span<const TokenId> tokens,
                   std::span<const std::vector<Probe>> variants, const std::stop_token& stop,
                   const RowVisitor& visit);

} // namespace lamella
