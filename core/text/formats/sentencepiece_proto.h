#pragma once

#include "text/vocabulary.h"

namespace lamella {

/// Reads SentencePiece's `ModelProto`. The result views `bytes`. Refuses all but BPE on unnormalized text.
Vocabulary parseSentencePieceProto(std::string_view bytes);

} // namespace lamella
