#include "analysis/benchmark.h"
#include "analysis/tensor_file.h"
#include "base/units.h"
#include "cli/input.h"
#include "cli/model_options.h"
#include "cli/report.h"
#include "cli/task.h"
#include "cli/terminal.h"
#include "llama/forward.h"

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

TapId tapNamed(const std::string& name, const ModelSpec& spec, Range layers) {
    for (const Probe& probe : captureAll(spec, layers)) {
        if (nameOf(probe.at) == name) {
            return probe.at;
        }
    }
    refuseValue("--tensor", name,
                fmt::format("a tensor of the trace, such as logits or {}",
                            nameOf(TapId{Tap::Pattern, layers.begin})));
}

void runTrace(const Arguments& arguments) {
    const SessionOptions deviceSettings = readDeviceOptions(arguments);
    const ModelEdits edits = readEdits(arguments);
    const auto token = arguments.count("--token");
    const auto layer = arguments.count("--layer");
    const std::string out = arguments.all("--out").front();
    const auto tensorName = arguments.text("--tensor");
    if (tensorName) {
        tensorFormatOf(out);
    }
    const Input input(arguments);

    const auto model = openModel(arguments, input.tokenizerNeed());
    Tokens tokens = input.idsFor(*model);
    const std::uint32_t position = token.value_or(tokens.size() - 1);
    requireIndex("token at position", position, tokens.size());
    requireIndex("layer", layer.value_or(0), model->spec.layers);
    const Range layers = layer ? Range{*layer, *layer + 1} : Range{};
    const auto tensor = tensorName ? std::optional(tapNamed(*tensorName, model->spec, layers)) : std::nullopt;
    tokens.resize(position + 1);
    Session session = startSession(model, deviceSettings, tokens.size());
    Sequence sequence = editedSequence(session, edits);

    Task task("Reading", formatCount);
    const double prefillTime = millisecondsFor(
        [&] { session.prefill(sequence, std::span(tokens).first(position), task.progress()); });
    task.hideBar();
    Trace trace;
    const auto replay = [&] { trace = session.inspect(sequence, tokens, position, layers, task.progress()); };
    // The first replay also compiles its kernels, which takes far longer than running them.
    replay();
    trace = {};
    const double replayTime = millisecondsFor(replay);
    if (tensor) {
        writeTensor(trace, *tensor, out);
    } else {
        writeTrace(trace, out);
    }

    std::vector<std::string> names;
    for (const auto& tap : trace.taps) {
        if (!tensor || tap.first == *tensor) {
            names.push_back(nameOf(tap.first));
        }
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
    const Options own{outputOption("--out", "The safetensors file to write", Presence::Required),
                      {"--token", "N", "The position to trace, from 0 (default: the last)"},
                      {"--layer", "L", "Only this block, and the tensors outside the blocks"},
                      {"--tensor", "NAME", "Only this tensor; --out then ends in .npy or .csv"}};
    return {"trace",
            "Save every intermediate value of one token",
            {modelOption(), inputOptions(), own, editOptions(), deviceOptions(), jsonOption()},
            runTrace};
}

} // namespace lamella::cli
