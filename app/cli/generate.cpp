#include "base/units.h"
#include "cli/input.h"
#include "cli/model_options.h"
#include "cli/replier.h"
#include "cli/reply.h"
#include "cli/report.h"
#include "cli/terminal.h"

#include <fmt/ranges.h>

namespace lamella::cli {
namespace {

/// `session` is null once its device is lost.
Json replyJson(const Generation& generation, const char* stopReason, std::uint64_t seed, const Model& model,
               const Session* session) {
    const std::span<const TokenId> written = generation.written();
    const Tokens& all = generation.tokens();
    Json json{{"prompt_ids", Tokens(all.begin(), all.end() - std::ssize(written))},
              {"ids", Tokens(written.begin(), written.end())},
              {"text", model.hasTokenizer() ? Json(generation.text()) : Json()},
              {"stop_reason", stopReason},
              {"seed", seed},
              {"device", nullptr},
              {"gpu_layers", nullptr},
              {"memory", nullptr}};
    if (session != nullptr) {
        const MemoryReport memory = session->memory();
        json["device"] = session->device().id;
        json["gpu_layers"] = session->gpuLayers();
        json["memory"] = {{"planned_bytes", memory.plan.totalBytes()},
                          {"allocated_bytes", memory.allocatedBytes}};
    }
    return json;
}

void runGenerate(const Arguments& arguments) {
    const SessionOptions deviceSettings = readDeviceOptions(arguments);
    const ModelEdits edits = readEdits(arguments);
    checkSamplingOptions(arguments);
    const Input input(arguments);

    const auto model = openModel(arguments, input.tokenizerNeed());
    const GenerationOptions options = readSamplingOptions(arguments, *model);
    const Tokens prompt = input.idsFor(*model);
    Replier replier(model, deviceSettings, prompt.size());
    replier.edit(edits);
    Generation generation = replier.begin(prompt, options);
    const auto report = [&](const char* stopReason) {
        if (wantsJson(arguments)) {
            printJson(replyJson(generation, stopReason, options.sampling.seed, *model, replier.session()));
        } else if (!model->hasTokenizer()) {
            print(fmt::format("{}\n", fmt::join(generation.written(), ",")));
        }
    };
    try {
        replier.write(generation, wantsJson(arguments) || !model->hasTokenizer() ? Echo::Off : Echo::On);
    } catch (const std::exception& error) {
        if (!generation.written().empty()) {
            report(dynamic_cast<const Cancelled*>(&error) != nullptr ? "stopped" : "failed");
        }
        throw;
    }
    const StopReason reason = generation.stopReason().value();
    report(jsonNameOf(reason));
    replier.noteRecovery();
    if (!model->hasTokenizer()) {
        note("The reply is ids alone, and only an end token that the model states by id ends it. " +
             model->tokenizerProblem);
    }
    if (reason == StopReason::Context) {
        note(fmt::format(
            "The reply stopped because the context of {} tokens is full. Pass a larger --context.",
            formatCount(replier.context())));
    }
}

} // namespace

Command generateCommand() {
    return {"generate",
            "Continue a text, or answer a message",
            {modelOption(), inputOptions(), samplingOptions(), editOptions(), deviceOptions(), jsonOption()},
            runGenerate};
}

} // namespace lamella::cli
