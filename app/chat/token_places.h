#pragma once

#include "chat/shaped_line.h"
#include "chat/transcript_layout.h"

#include <optional>

// From tokens to points in a layout, and back.
namespace lamella {

/// In the Text view a turn's heading stands for the markup that opens it.
std::optional<TokenBox> headingBox(const TurnLayout& turn, ChatView view);
QString speakerOf(const Turn& turn);
QFont turnHeadingFont();

/// A token that the Text view hides gets the fold that holds it, or a sliver where it would be.
QRectF rectOfToken(const TranscriptLayout& layout, std::uint32_t token);
std::optional<std::uint32_t> tokenAtPoint(const TranscriptLayout& layout, QPointF point);

/// Of those that have cells; null if none has.
const Paragraph* nearestParagraph(const TurnLayout& turn, QPointF point);

} // namespace lamella
