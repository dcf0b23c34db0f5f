#pragma once

#include "text/chat_template.h"

namespace lamella {

/// The bytes to show for `id`, the first token written after `prompt`. SentencePiece's dummy space is dropped
/// where a text begins: after a chat prompt or a lone BOS. A continuation of other text keeps its space.
std::string_view firstWrittenPiece(TokenId id, std::span<const TokenId> prompt, const Tokenizer& tokenizer,
                                   const std::optional<ChatTemplate>& chatTemplate);

} // namespace lamella
