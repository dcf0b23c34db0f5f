#include "cli/reply.h"

#include "base/units.h"
#include "cli/task.h"
#include "cli/terminal.h"

#include <random>

namespace lamella::cli {

Options samplingOptions() {
    return {{"--max-tokens", "N", "The most tokens to write (default: until the reply or the context ends)"},
            {"--temperature", "T", "0 is greedy. Each sampling default is the model's own, else off"},
            {"--top-k", "N", "Keep the N likeliest tokens; 0 is off"},
            {"--top-p", "P", "Keep the likeliest tokens that add up to P; 1 is off"},
            {"--min-p", "P", "Keep tokens at least P times as likely as the best; 0 is off"},
            {"--repetition-penalty", "R", "Above 1 discourages tokens that have appeared; 1 is off"},
            {"--seed", "N", "Repeat an earlier run (default: a fresh seed)"}};
}

GenerationOptions readSamplingOptions(const Arguments& arguments, const Sampling& defaults) {
    GenerationOptions options;
    options.maxTokens = arguments.count("--max-tokens").value_or(options.maxTokens);
    options.sampling = {.repetitionPenalty =
                            arguments.number("--repetition-penalty").value_or(defaults.repetitionPenalty),
                        .temperature = arguments.number("--temperature").value_or(defaults.temperature),
                        .topK = arguments.count("--top-k").value_or(defaults.topK),
                        .topP = arguments.number("--top-p").value_or(defaults.topP),
                        .minP = arguments.number("--min-p").value_or(defaults.minP),
                        .seed = arguments.wideCount("--seed").value_or(std::random_device()())};
    try {
        const Sampler checksRanges(options.sampling);
    } catch (const Error& error) {
        throw UsageError(error.what());
    }
    return options;
}

StopReason writeReply(Generation& generation, Echo echo) {
    Task task("Reading", formatCount);
    std::size_t printed = 0;
    while (!generation.stopReason()) {
        task.progress().throwIfCancelled();
        generation.next(task.progress());
        task.hideBar();
        if (echo == Echo::On) {
            print(std::string_view(generation.text()).substr(printed));
            printed = generation.text().size();
        }
    }
    return generation.stopReason().value();
}

} // namespace lamella::cli
