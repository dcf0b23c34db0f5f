#pragma once

#include "widgets/sketch.h"

#include <optional>
#include <span>

namespace lamella {

/// Some of a list of pushes, each as a row with a signed bar and its figure.
struct PushTable {
    std::span<const float> pushes;
    /// Is given how many rows fit, and returns which pushes to show.
    std::function<std::vector<std::uint32_t>(std::size_t)> choose;
    std::optional<std::uint32_t> marked;
    std::function<Hint(std::uint32_t)> hint;
    /// Takes a push's names, and any link, from the ends of its row.
    std::function<void(QRectF& row, std::uint32_t)> name;
};

void drawPushTable(Sketch& sketch, QRectF area, const PushTable& table);

} // namespace lamella
