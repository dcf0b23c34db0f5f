#pragma once

#include "chat/shaped_line.h"

#include <optional>
#include <span>

namespace lamella {

/// What is marked on the tokens.
struct TokenMarks {
    std::optional<std::uint32_t> read;
    std::optional<std::uint32_t> hovered;
    /// The selected head's weights, by position.
    std::span<const float> attention;
    /// The weight that gets the full tint.
    float fullWeight = 1;
    bool hidesSink = false;

    double tintOf(std::uint32_t token) const;
};

/// Paints the part of a turn that lies in `visible`.
void paintTurn(QPainter& painter, const TurnLayout& turn, ChatView view, const TokenMarks& marks,
               const QRectF& visible);

/// In the Text view a turn's heading stands for the markup that opens it.
std::optional<TokenBox> headingBox(const TurnLayout& turn, ChatView view);

} // namespace lamella
