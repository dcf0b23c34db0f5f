#pragma once

#include "conversation/record.h"
#include "fuzz/targets/target.h"

// What must hold of anything that a parser accepts, where more than one target gets that far.
namespace lamella::fuzz {

void checkTokenizer(const Tokenizer& tokenizer, std::string_view text);

/// Reads every turn as the window does, and tries each way to go on from it.
void checkTranscript(const Transcript& transcript);

/// Whatever is saved opens again, and is then saved the same.
void checkSaving(const ChatRecord& record);

} // namespace lamella::fuzz
