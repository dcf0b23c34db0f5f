#include "base/units.h"
#include "cli/model_options.h"
#include "cli/report.h"
#include "cli/task.h"
#include "hub/headers.h"

#include <fmt/ranges.h>

#include <array>

namespace lamella::cli {
namespace {

std::string_view scalingName(RopeScaling::Kind kind) {
    constexpr std::array names{"none", "linear", "llama3", "yarn", "rope_freqs"};
    return names.at(static_cast<std::size_t>(kind));
}

void runInfo(const Arguments& arguments) {
    const ModelHeaders headers = [&] {
        const Task task("Reading headers", formatBytes);
        return locateHeaders(arguments.all("MODEL").front(), task.progress());
    }();
    const bool fetched = headers.temporary != nullptr;
    const auto source = ModelSource::open(
        std::filesystem::is_directory(headers.path) ? headers.path : modelPathOf(headers.path),
        {.preTokenizer = arguments.text("--pre-tokenizer").value_or(""), .headersOnly = fetched});
    const ModelShape shape = source->shape();
    const ModelSpec& spec = shape.spec;
    const std::string name = source->label().name;
    const std::string path = fetched ? "" : source->path().string();
    const std::string format = source->hasWeights() ? source->checkpoint(spec).format : "";
    std::vector<std::string> defaulted;
    defaulted.reserve(shape.defaulted.size());
    for (const auto& [key, value] : shape.defaulted) {
        defaulted.push_back(fmt::format("{} = {}", key, value));
    }
    const std::string_view scaling = scalingName(spec.ropeScaling.kind);
    printFacts(arguments, {{"name", name, "Model", name},
                           {"architecture", spec.architecture, "Architecture", spec.architecture},
                           {"format", format.empty() ? Json() : Json(format), "Format", format},
                           countFact("parameters", "Parameters", parameterCount(spec)),
                           countFact("layers", "Layers", spec.layers),
                           countFact("hidden", "Hidden width", spec.hidden),
                           countFact("ffn", "FFN width", spec.ffn),
                           countFact("heads", "Query heads", spec.heads),
                           countFact("kv_heads", "KV heads", spec.kvHeads),
                           countFact("head_dim", "Head size", spec.headDim),
                           countFact("vocab", "Vocabulary", spec.vocab),
                           countFact("context", "Trained context", spec.trainedContext),
                           {"rope_theta", spec.ropeTheta, "RoPE base", fmt::format("{}", spec.ropeTheta)},
                           {"rope_scaling", scaling, "RoPE scaling", std::string(scaling)},
                           {"sliding_window", spec.slidingWindow == 0 ? Json() : Json(spec.slidingWindow),
                            "Sliding window", spec.slidingWindow == 0 ? "" : formatCount(spec.slidingWindow)},
                           {"defaulted", shape.defaulted, "Not stated, so taken as",
                            fmt::format("{}", fmt::join(defaulted, ", "))},
                           {"path", fetched ? Json() : Json(path), "Path", path}});
}

} // namespace

Command infoCommand() {
    return {"info", "Show a model's shape", {modelOption(), jsonOption()}, runInfo};
}

} // namespace lamella::cli
