#include "cli/reply.h"

#include <array>
#include <random>

namespace lamella::cli {
namespace {

GenerationOptions typedOver(Sampling defaults, const Arguments& arguments) {
    // Left greedy, a model would make these options do nothing.
    if (defaults.temperature == 0 &&
        (arguments.has("--top-k") || arguments.has("--top-p") || arguments.has("--min-p"))) {
        defaults.temperature = 1;
    }
    GenerationOptions options;
    options.maxTokens = arguments.count("--max-tokens").value_or(options.maxTokens);
    options.sampling = {.repetitionPenalty =
                            arguments.number("--repetition-penalty").value_or(defaults.repetitionPenalty),
                        .temperature = arguments.number("--temperature").value_or(defaults.temperature),
                        .topK = arguments.count("--top-k").value_or(defaults.topK),
                        .topP = arguments.number("--top-p").value_or(defaults.topP),
                        .minP = arguments.number("--min-p").value_or(defaults.minP),
                        .seed = arguments.wideCount("--seed").value_or(std::random_device()())};
    return options;
}

} // namespace

Options samplingOptions() {
    return {{"--max-tokens", "N", "The most tokens to write (default: until the reply or the context ends)"},
            {"--temperature", "T", "0 is greedy. Each sampling default is the model's own, else off"},
            {"--top-k", "N", "Keep the N likeliest tokens; 0 is off"},
            {"--top-p", "P", "Keep the likeliest tokens that add up to P; 1 is off"},
            {"--min-p", "P", "Keep tokens at least P times as likely as the best; 0 is off"},
            {"--repetition-penalty", "R", "Above 1 discourages tokens that have appeared; 1 is off"},
            {"--seed", "N", "Repeat an earlier run (default: a fresh seed)"}};
}

void checkSamplingOptions(const Arguments& arguments) {
    const Sampling typed = typedOver({}, arguments).sampling;
    try {
        const Sampler checksRanges(typed);
    } catch (const Error& error) {
        throw UsageError(error.what());
    }
}

GenerationOptions readSamplingOptions(const Arguments& arguments, const Model& model) {
    const GenerationOptions options = typedOver(model.sampling, arguments);
    try {
        const Sampler checksRanges(options.sampling);
    } catch (const Error& error) {
        throw Error(model.folder, "has a sampling setting that an option must replace.", error.what());
    }
    return options;
}

const char* jsonNameOf(StopReason reason) {
    constexpr std::array names{"eos", "length", "context"};
    return names.at(static_cast<std::size_t>(reason));
}

} // namespace lamella::cli
