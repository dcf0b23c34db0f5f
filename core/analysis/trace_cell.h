#pragma once

#include "program/tap.h"

#include <string>
#include <string_view>

namespace lamella {

/// One number of a trace. `row` is a head, or 0 in a vector.
struct TraceCell {
    TapId at;
    std::uint32_t row = 0;
    std::uint32_t column = 0;

    bool operator==(const TraceCell&) const = default;
};

/// What formulas call a tap.
std::string_view symbolOf(Tap tap);
/// "q[8, 61]" or "h[507]".
std::string nameOf(const TraceCell& cell);

} // namespace lamella
