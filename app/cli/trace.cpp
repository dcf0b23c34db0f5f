#include "analysis/benchmark.h"
#include "base/units.h"
#include "cli/input.h"
#include "cli/model_options.h"
#include "cli/report.h"
#include "cli/task.h"
#include "cli/terminal.h"

namespace lamella::cli {
namespace {

std::string likeliestNext(const Trace& trace, const Tokenizer& tokenizer) {
    std::string list;
    for (const Candidate& candidate : likeliest(trace.at(Tap::Logits).values, 3)) {
        list += fmt::format("{}{} {}", list.empty() ? "" : ", ",
                            quotedPiece(tokenizer.displayPiece(candidate.id)),
                            formatPercent(candidate.probability));
    }
    return list;
}

void runTrace(const Arguments& arguments) {
    const SessionOptions deviceSettings = readDeviceOptions(arguments);
    const std::vector<Probe> ablations = readAblations(arguments);
    const auto token = arguments.count("--token");
    const auto layer = arguments.count("--layer");
    const std::string out = arguments.all("--out").front();
    const Input input(arguments);

    const auto model = openModel(arguments, input.tokenizerNeed());
    Tokens tokens = input.idsFor(*model);
    const std::uint32_t position = token.value_or(tokens.size() - 1);
    requireIndex("token at position", position, tokens.size());
    requireIndex("layer", layer.value_or(0), model->spec.layers);
    tokens.resize(position + 1);
    Session session = startSession(model, deviceSettings, tokens.size());
    Sequence sequence = ablatedSequence(ablations, model->spec);

    Task task("Reading", formatCount);
    const double prefillTime = millisecondsFor(
        [&] { session.prefill(sequence, std::span(tokens).first(position), task.progress()); });
    task.hideBar();
    const Range layers = layer ? Range{*layer, *layer + 1} : Range{};
    Trace trace;
    const auto replay = [&] { trace = session.inspect(sequence, tokens, position, layers, task.progress()); };
    // The first replay also compiles its kernels, which takes far longer than running them.
    replay();
    trace = {};
    const double replayTime = millisecondsFor(replay);
    writeTrace(trace, out);

    std::vector<std::string> names;
    for (const auto& tap : trace.taps) {
        names.push_back(nameOf(tap.first));
    }
    const std::string piece = quotedPiece(model->tokenizer.displayPiece(trace.token));
    printFacts(arguments,
               {{"position", position, "Token", fmt::format("{} at position {}", piece, position)},
                {"likeliest_id", likeliest(trace.at(Tap::Logits).values, 1).at(0).id, "Predicts",
                 likeliestNext(trace, model->tokenizer)},
                {"tensors", names, "Tensors", fmt::format("{}, in {}", formatCount(names.size()), out)},
                {"prefill_ms", prefillTime, "Prefill", fmt::format("{:.1f} ms", prefillTime)},
                {"replay_ms", replayTime, "Replay", fmt::format("{:.1f} ms", replayTime)}});
}

} // namespace

Command traceCommand() {
    const Options own{{"--out", "FILE", "The safetensors file to write", Presence::Required},
                      {"--token", "N", "The position to trace, from 0 (default: the last)"},
                      {"--layer", "L", "Only this block, and the tensors outside the blocks"}};
    return {"trace",
            "Save every intermediate value of one token",
            {modelOption(), inputOptions(), own, ablateOption(), deviceOptions(), jsonOption()},
            runTrace};
}

} // namespace lamella::cli
