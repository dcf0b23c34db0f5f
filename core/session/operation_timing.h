#pragma once

#include "plan/memory_plan.h"
#include "program/program.h"
#include "program/weight.h"

#include <optional>
#include <string_view>
#include <vector>

namespace lamella {

/// One operation of a pass, as it ran: fused ones are one.
struct OperationTiming {
    /// The same in every layer, such as "gate_up".
    std::string_view name;
    /// The least that it has to read: the file's weights and the cache, each once.
    std::uint64_t bytes = 0;
    std::uint64_t multiplyAdds = 0;
    double seconds = 0;
    /// Empty outside the blocks.
    std::optional<std::uint32_t> layer;
    /// Those that it computes or edits, in order.
    std::vector<Tap> taps;
    bool writesCache = false;

    double bytesPerSecond() const { return static_cast<double>(bytes) / seconds; }
};

/// With no time yet, for a pass over `positions`.
OperationTiming costOf(const Operation& operation, const Program& program, std::span<const Weight> weights,
                       const CacheShape& cache, Range positions);

} // namespace lamella
