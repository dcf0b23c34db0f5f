#pragma once

#include "chat/transcript_layout.h"

namespace lamella {

enum class TurnAction : std::uint8_t {
    Copy,
    Edit,
    Regenerate,
    Resume,
    NextBranch,
    PreviousBranch,
    Fold,
    CopyCode
};

/// A place to click on a card, other than a token.
struct TurnControl {
    TurnAction action = TurnAction::Copy;
    QRectF rect;
    /// Indices into the layout.
    std::size_t turn = 0;
    std::size_t paragraph = 0;
    bool isEnabled = true;

    QString caption() const;
    /// Empty for one that has none.
    QString icon() const;
    bool operator==(const TurnControl&) const = default;
};

/// Those of the heading come first, from the right. `canWrite` is false while the model writes or is absent.
std::vector<TurnControl> controlsOf(const TranscriptLayout& layout, const TurnLayout& turn, bool canWrite);

/// The speed of a reply, and why it ended if the model did not end it.
QString remarkOn(const MessageNote& note, bool isBeingWritten);

} // namespace lamella
