#include "trace_cell.h"

#include <fmt/core.h>

#include <array>

namespace lamella {

std::string_view symbolOf(Tap tap) {
    static constexpr std::array<std::string_view, tapCount> symbols{
        "e", "h",         "x",  "q",  "k",    "v",  "qₙ", "kₙ",  "q′", "k′", "score", "A",
        "z", "attention", "h′", "x′", "gate", "up", "a",  "FFN", "h″", "y",  "logit"};
    return symbols.at(static_cast<std::size_t>(tap));
}

std::string nameOf(const TraceCell& cell) {
    const std::string_view symbol = symbolOf(cell.at.tap);
    return infoOf(cell.at.tap).rows == Axis::None ? fmt::format("{}[{}]", symbol, cell.column)
                                                  : fmt::format("{}[{}, {}]", symbol, cell.row, cell.column);
}

} // namespace lamella
