#pragma once

#include "conversation/transcript.h"

namespace lamella {

/// Whole characters, and the tokens that spell them. There are several where they split a character.
struct TokenSpan {
    ByteRange bytes;
    std::uint32_t token = 0;
    std::uint32_t tokenCount = 1;
};

/// A turn's message, as it is to be read. Some of it may have no tokens: the model is not open, or the
/// template has left out an earlier reply's thinking.
struct TurnText {
    std::string text;
    /// In order.
    std::vector<TokenSpan> spans;
};

TurnText turnText(const Transcript& transcript, const Turn& turn);

} // namespace lamella
