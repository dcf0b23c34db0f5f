#pragma once

#include "analysis/explained_sum.h"
#include "llama/model_spec.h"

namespace lamella {

/// An attention score again, had the query's token stood `queryShift` positions later and the key's
/// `keyShift`, with the same vectors before RoPE.
double shiftedScore(const ModelSpec& spec, const ExplainedSum& score, std::uint32_t queryShift,
                    std::uint32_t keyShift);

} // namespace lamella
