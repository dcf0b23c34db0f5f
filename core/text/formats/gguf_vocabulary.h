#pragma once

#include "text/bpe/tokenizer_file.h"
#include "text/vocabulary.h"

namespace lamella {

/// The vocabulary in the terms of `tokenizer.json`.
nlohmann::json describeGgufVocabulary(const Vocabulary& vocabulary, const std::string& preTokenizerOverride,
                                      SpelledVocabulary& spelled);

/// Copies the tokens and any scores to `spelled`, and lists in `document` the tokens that are matched whole.
void describeTokens(const Vocabulary& vocabulary, nlohmann::json& document, SpelledVocabulary& spelled);

} // namespace lamella
