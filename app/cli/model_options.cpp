#include "cli/model_options.h"

#include "base/files.h"
#include "base/units.h"
#include "cli/task.h"
#include "conversation/edit_file.h"
#include "session/model_planner.h"

#include <utility>

namespace lamella::cli {
namespace {

std::filesystem::path locatedModel(const Arguments& arguments, ModelFiles files) {
    const Task task("Downloading", formatBytes);
    return locateModel(arguments.all("MODEL").front(), files, task.progress());
}

ReadOptions readOptionsOf(const Arguments& arguments) {
    return {arguments.text("--pre-tokenizer").value_or("")};
}

} // namespace

Options modelOption(Presence presence) {
    return {{"MODEL", " ",
             "A folder, a GGUF file, a Hub id (owner/name[:Q4_K_M]), an Ollama name, or 'sample'", presence},
            {"--pre-tokenizer", "NAME",
             "How a GGUF file's text is split, such as llama-bpe (default: the file's)"}};
}

std::unique_ptr<ModelSource> openModelSource(const Arguments& arguments, ModelFiles files) {
    return ModelSource::open(locatedModel(arguments, files), readOptionsOf(arguments));
}

std::shared_ptr<const Model> openModel(const Arguments& arguments, TokenizerNeed need) {
    return Model::open(locatedModel(arguments, ModelFiles::All), readOptionsOf(arguments), need);
}

Options deviceOptions() {
    return {
        {"--device", "ID", "auto (default: the best GPU, else the processor), cpu, vulkan or vulkan:N"},
        {"--gpu-layers", "N", "Layers on the GPU, with the rest on the processor (default: all that fit)"},
        {"--gpu-memory", "SIZE",
         "The most to take of the GPU's memory, such as 6GiB (default: what is free)"},
        {"--threads", "N", "Threads on the processor (default: one for each core)"},
        {"--context", "N",
         "The most tokens to hold, such as 4096 or 32k (default: as trained, or what fits)"},
        {"--kv-type", "TYPE",
         fmt::format("The KV cache's format: {} (default: f16)", alternatives(namesOf(cacheTypes)))},
        {"--exact", "", "Keep activations and the cache in float32"}};
}

SessionOptions readDeviceOptions(const Arguments& arguments) {
    constexpr std::uint32_t maxThreads = 1024;
    SessionOptions options;
    options.device = arguments.text("--device").value_or(options.device);
    if (const std::string& id = options.device;
        id != "auto" && !namesProcessor(id) && id != "vulkan" && !id.starts_with("vulkan:")) {
        refuseValue("--device", id, "auto, cpu, vulkan or vulkan:N");
    }
    options.threads = arguments.count("--threads", 1, maxThreads).value_or(options.threads);
    options.gpuLayers = arguments.count("--gpu-layers", 0, UINT32_MAX);
    if (const auto typed = arguments.text("--gpu-memory")) {
        options.gpuBytes = parseBytes(*typed);
        if (!options.gpuBytes) {
            refuseValue("--gpu-memory", *typed, "a size such as 6GiB or 6GB");
        }
    }
    options.context = arguments.count("--context", 1, maxContext).value_or(options.context);
    options.kvType = arguments.choice("--kv-type", cacheTypes).value_or(options.kvType);
    options.exact = arguments.has("--exact");
    return options;
}

SessionOptions withRoomFor(std::size_t inputTokens, const Model& model, const SessionOptions& options) {
    const std::uint32_t context = options.context != 0 ? options.context : model.spec.trainedContext;
    if (inputTokens > context) {
        throw Error(fmt::format("The input is {} tokens, and the context holds {}.", formatCount(inputTokens),
                                formatCount(context)),
                    "Shorten it, or pass a larger --context.");
    }
    SessionOptions roomy = options;
    roomy.leastContext += static_cast<std::uint32_t>(inputTokens);
    return roomy;
}

Session startSession(std::shared_ptr<const Model> model, const SessionOptions& options,
                     std::size_t inputTokens) {
    const SessionOptions roomy = withRoomFor(inputTokens, *model, options);
    const Task task("Loading", formatBytes);
    return {std::move(model), roomy, task.progress()};
}

std::string whereItRuns(const Session& session) {
    const std::uint32_t layers = session.model().spec.layers;
    const std::uint32_t onGpu = session.gpuLayers();
    return onGpu == 0 || onGpu == layers
               ? session.device().name
               : fmt::format("{} ({} of {} layers) and the processor", session.device().name, onGpu, layers);
}

Options editOptions() {
    return {{"--ablate", "L.H", "Zero head H of layer L at every position; repeatable", Presence::Repeatable},
            {"--edits", "FILE", "Run with the edits in a JSON list, or with those of a saved chat"}};
}

ModelEdit parseHead(const std::string& option, const std::string& typed) {
    const std::size_t point = typed.find('.');
    const auto layer = parseCount(typed.substr(0, point));
    const auto head = point == std::string::npos ? std::nullopt : parseCount(typed.substr(point + 1));
    if (!layer || !head || *layer > UINT32_MAX || *head > UINT32_MAX) {
        refuseValue(option, typed, "a layer and a head, such as 23.8");
    }
    return headEdit(static_cast<std::uint32_t>(*layer), static_cast<std::uint32_t>(*head));
}

ModelEdits readEdits(const Arguments& arguments) {
    const auto file = arguments.text("--edits");
    ModelEdits edits = file ? parseEdits(readFile(*file), *file) : ModelEdits();
    for (const std::string& typed : arguments.all("--ablate")) {
        edits.push_back(parseHead("--ablate", typed));
    }
    return edits;
}

} // namespace lamella::cli
