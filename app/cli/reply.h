#pragma once

#include "cli/command.h"
#include "session/generation.h"

// What `generate` and `chat` share.
namespace lamella::cli {

Options samplingOptions();
/// An option that was left out keeps its value in `defaults`, but the seed is a fresh one.
GenerationOptions readSamplingOptions(const Arguments& arguments, const Sampling& defaults = {});

enum class Echo : bool { Off, On };

/// Runs to a stop reason, or throws Cancelled after Ctrl+C. With echo, prints the text as it is written.
StopReason writeReply(Generation& generation, Echo echo);

} // namespace lamella::cli
