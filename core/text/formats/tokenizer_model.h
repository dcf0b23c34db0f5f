#pragma once

#include "text/bpe/tokenizer_file.h"

namespace lamella {

/// A `tokenizer.model`, SentencePiece's or tiktoken's, and the files beside it, in the terms of
/// `tokenizer.json`.
nlohmann::json readTokenizerModel(const std::filesystem::path& file, SpelledVocabulary& spelled);

} // namespace lamella
