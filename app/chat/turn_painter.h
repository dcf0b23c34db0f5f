#pragma once

#include "chat/text_selection.h"
#include "chat/token_tint.h"
#include "chat/turn_controls.h"

#include <optional>

class QPainter;

namespace lamella {

/// What is marked on a conversation.
struct TurnMarks {
    TokenTint tint;
    std::optional<std::uint32_t> read;
    std::optional<std::uint32_t> hovered;
    std::optional<TurnControl> hoveredControl;
    TextSelection selected;
    bool isWriting = false;
};

/// Paints the part of a conversation that lies in `visible`.
void paintTurns(QPainter& painter, const TranscriptLayout& layout, const TurnMarks& marks,
                const QRectF& visible);

/// The token being read is outlined, and the one that it predicts is underlined.
void markAsRead(QPainter& painter, const QRectF& box);
void markAsPredicted(QPainter& painter, const QRectF& box);

} // namespace lamella
