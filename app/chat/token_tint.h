#pragma once

#include "chat/chat_reader.h"

#include <QColor>

#include <span>

namespace lamella {

enum class TintKind : std::uint8_t { Attention, Probability, Entropy, None };

/// How strongly each token is coloured. It is made for one painting.
struct TokenTint {
    TintKind kind = TintKind::None;
    const Transcript* transcript = nullptr;
    const ChatReader* reader = nullptr;
    /// The selected head's weights, by position.
    std::span<const float> attention;
    /// The weight that gets the full tint.
    float fullWeight = 1;
    bool hidesSink = false;

    /// From 0 to 1.
    double of(std::uint32_t token) const;
};

QColor tintColor(TintKind kind);

} // namespace lamella
