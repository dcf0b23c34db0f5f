#pragma once

#include "cli/command.h"
#include "session/generation.h"

// What the commands that write share.
namespace lamella::cli {

Options samplingOptions();
/// Throws a UsageError for a wrong value, which should not wait for a download.
void checkSamplingOptions(const Arguments& arguments);
/// An option that was left out takes the model's own value, but the seed is a fresh one.
GenerationOptions readSamplingOptions(const Arguments& arguments, const Model& model);

/// `eos`, `length` or `context`.
const char* jsonNameOf(StopReason reason);

} // namespace lamella::cli
