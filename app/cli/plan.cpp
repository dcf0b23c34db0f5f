#include "analysis/presets.h"
#include "analysis/sizing.h"
#include "cli/model_options.h"
#include "cli/report.h"

#include <algorithm>

namespace lamella::cli {
namespace {

/// What the plan is for, before any override.
struct PlanSubject {
    std::string name;
    ModelSpec spec;
    DType weightType = presetWeightType;
    /// Set when the weights' formats come from the files.
    std::shared_ptr<const Model> model;
};

std::vector<DType> weightTypes() {
    std::vector<DType> types(dtypeCount);
    std::ranges::generate(types, [index = 0]() mutable { return static_cast<DType>(index++); });
    return types;
}

PlanSubject readPlanSubject(const Arguments& arguments) {
    if (arguments.has("MODEL") == arguments.has("--preset")) {
        throw UsageError("Give either a MODEL or a --preset, such as --preset llama3.1-8b.");
    }
    const auto weightType = arguments.type("--weight-type", weightTypes());
    if (const auto id = arguments.text("--preset")) {
        const Preset& preset = findPreset(*id);
        return {preset.name, preset.spec, weightType.value_or(presetWeightType)};
    }
    // Whether a model fits is worth knowing before its weights are downloaded.
    auto source = openModelSource(arguments, ModelFiles::WithoutWeights);
    const ModelShape shape = source->shape();
    if (weightType || (shape.statedType && !source->hasWeights())) {
        return {source->label().name, shape.spec, weightType ? *weightType : *shape.statedType};
    }
    // Sizes do not depend on the tokenizer, so one that Lamella cannot read is no obstacle.
    source = openModelSource(arguments, ModelFiles::All);
    const ModelSpec spec = source->shape().spec;
    const auto checkpoint = std::make_shared<const Checkpoint>(source->checkpoint(spec));
    const auto model = std::make_shared<const Model>(Model{
        .spec = spec, .weights = checkpoint->weights, .format = checkpoint->format, .files = checkpoint});
    return {source->label().name, spec, model->weightType(), model};
}

Sizer overriddenSizer(const PlanSubject& subject, const Arguments& arguments) {
    ModelSpec spec = subject.spec;
    spec.layers = arguments.count("--layers", 1).value_or(spec.layers);
    spec.heads = arguments.count("--heads", 1).value_or(spec.heads);
    spec.kvHeads = arguments.count("--kv-heads", 1).value_or(spec.kvHeads);
    spec.headDim = arguments.count("--head-dim", 1).value_or(spec.headDim);
    return {spec, weightsToPlan(subject.model.get(), spec, subject.weightType)};
}

std::optional<std::uint64_t> readBudget(const Arguments& arguments) {
    const auto typed = arguments.text("--budget");
    const auto budget = typed ? parseBytes(*typed) : std::nullopt;
    if (typed && (!budget || *budget == 0 || *budget > maxPlannedBytes)) {
        refuseValue("--budget", *typed,
                    "a size such as 24GiB or 24GB, up to " + formatBytes(maxPlannedBytes));
    }
    return budget;
}

std::vector<Fact> footprintFacts(const Sizer& sizer, const ChatLoad& load, const std::string& format) {
    const Footprint footprint = sizer.footprint(load);
    const ModelSpec& spec = sizer.spec();
    const std::string caution =
        load.context > spec.trainedContext ? ", past the trained " + formatCount(spec.trainedContext) : "";
    return {countFact("parameters", "Parameters", parameterCount(spec)),
            {"context", load.context, "Context", formatCount(load.context) + " tokens" + caution},
            countFact("batch", "Chats", load.chats),
            {"page_size", footprint.cache.pageTokens, "Page",
             formatCount(footprint.cache.pageTokens) + " tokens"},
            {"weight_bytes", footprint.weightBytes, "Weights",
             fmt::format("{} in {}", formatBytes(footprint.weightBytes), format)},
            {"kv_bytes", footprint.kvBytes, "KV cache",
             fmt::format("{} in {}, {} a token", formatBytes(footprint.kvBytes), nameOf(load.kvType),
                         formatBytes(footprint.cache.bytesPerToken()))},
            {"kv_bytes_windowed", footprint.kvBytesWindowed, "  if windowed",
             footprint.kvBytesWindowed < footprint.kvBytes ? formatBytes(footprint.kvBytesWindowed) : ""},
            {"kv_bytes_paged", footprint.cacheBytes, "  in whole pages",
             footprint.cacheBytes > footprint.kvBytes ? formatBytes(footprint.cacheBytes) : ""},
            bytesFact("workspace_bytes", "Workspace", footprint.workspaceBytes),
            bytesFact("total_bytes", "Total", footprint.totalBytes())};
}

void runPlan(const Arguments& arguments) {
    constexpr std::uint32_t maxPageTokens = 65536;
    const auto budget = readBudget(arguments);
    const auto context = arguments.count("--context", 1, maxContext);
    ChatLoad load;
    load.chats = arguments.count("--batch", 1).value_or(load.chats);
    load.kvType = arguments.type("--kv-type", cacheTypes).value_or(load.kvType);
    load.pageTokens = arguments.count("--page-size", 1, maxPageTokens).value_or(load.pageTokens);

    const PlanSubject subject = readPlanSubject(arguments);
    load.context = context.value_or(subject.spec.trainedContext);
    const Sizer sizer = overriddenSizer(subject, arguments);
    std::vector<Fact> facts = footprintFacts(
        sizer, load, subject.model ? subject.model->formatName() : upperCase(nameOf(subject.weightType)));
    facts.insert(facts.begin(), {"name", subject.name, "Model", subject.name});
    if (budget) {
        const std::uint32_t chats = sizer.footprint(load).mostChats(*budget);
        const bool fits = load.chats <= chats;
        const std::uint32_t longest = sizer.longestContext(load, *budget);
        facts.push_back(bytesFact("budget_bytes", "Budget", *budget));
        facts.push_back({"fits", fits, "Fits", fits ? "yes" : "no"});
        facts.push_back({"max_context", longest, "Longest context", formatCount(longest) + " tokens"});
        facts.push_back(countFact("max_batch", "Most chats", chats));
    }
    printFacts(arguments, facts);
}

} // namespace

Command planCommand() {
    const Options own{
        {"--preset", "ID", "A published model in place of MODEL, such as llama3.1-8b"},
        {"--layers", "N", "Override the layers"},
        {"--heads", "N", "Override the query heads"},
        {"--kv-heads", "N", "Override the KV heads"},
        {"--head-dim", "N", "Override the head size"},
        {"--context", "N", "Tokens in each chat, such as 32k (default: as trained)"},
        {"--batch", "N", "Concurrent chats (default: 1)"},
        kvTypeOption(),
        {"--weight-type", "TYPE", typeChoices(weightTypes()) + " (default: the files'; bf16 for a preset)"},
        {"--page-size", "N", "Tokens in a cache page (default: the engine's own)"},
        {"--budget", "SIZE", "Memory to fit in, such as 24GiB or 24GB"}};
    return {"plan",
            "Work out the memory that a model needs, and what fits a budget",
            {modelOption(Presence::Optional), own, jsonOption()},
            runPlan};
}

} // namespace lamella::cli
