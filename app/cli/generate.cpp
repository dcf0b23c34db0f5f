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
    const StopReason reason = replier.write(generation, wantsJson(arguments) ? Echo::Off : Echo::On);
    const Session& session = replier.session();

    if (wantsJson(arguments)) {
        const MemoryReport memory = session.memory();
        printJson(
            {{"prompt_ids", prompt},
             {"ids", Tokens(generation.written().begin(), generation.written().end())},
             {"text", model->hasTokenizer() ? Json(generation.text()) : Json()},
             {"stop_reason", jsonNameOf(reason)},
             {"seed", options.sampling.seed},
             {"device", session.device().id},
             {"gpu_layers", session.gpuLayers()},
             {"memory",
              {{"planned_bytes", memory.plan.totalBytes()}, {"allocated_bytes", memory.allocatedBytes}}}});
    } else {
        print(model->hasTokenizer() ? "\n" : fmt::format("{}\n", fmt::join(generation.written(), ",")));
    }
    replier.noteRecovery();
    if (!model->hasTokenizer()) {
        note("The reply is ids alone, and only an end token that the model states by id ends it. " +
             model->tokenizerProblem);
    }
    if (reason == StopReason::Context) {
        note(fmt::format(
            "The reply stopped because the context of {} tokens is full. Pass a larger --context.",
            formatCount(session.context())));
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
