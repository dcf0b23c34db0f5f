#include "analysis/memory/planning_config.h"
#include "analysis/memory/scenario_file.h"
#include "analysis/memory/scenario_table.h"
#include "analysis/presets.h"
#include "base/letter_case.h"
#include "cli/model_options.h"
#include "cli/plan_report.h"
#include "cli/report.h"
#include "cli/task.h"
#include "hub/headers.h"

#include <algorithm>

namespace lamella::cli {
namespace {

std::string cardIds() {
    std::vector<std::string> ids;
    for (const GpuCard& card : commonCards()) {
        ids.emplace_back(card.id);
    }
    return alternatives(ids);
}

Scenario startingScenario(const Arguments& arguments) {
    if (arguments.has("MODEL") + arguments.has("--preset") + arguments.has("--open") != 1) {
        throw UsageError("Give one of a MODEL, a --preset such as llama3.1-8b, and --open FILE.");
    }
    if (const auto file = arguments.text("--open")) {
        const std::vector<Scenario> saved = openScenarios(*file);
        const std::uint32_t index = arguments.count("--scenario").value_or(0);
        requireIndex("scenario", index, saved.size());
        return saved[index];
    }
    if (arguments.has("--scenario")) {
        throw UsageError("--scenario chooses among those of --open FILE.");
    }
    Scenario scenario;
    if (const auto id = arguments.text("--preset")) {
        scenario.model = static_cast<const PlannedModel&>(findPreset(*id));
    } else {
        const Task task("Reading headers", formatBytes);
        scenario.model =
            readPlannedModel(locateHeaders(arguments.all("MODEL").front(), task.progress()).path);
    }
    scenario.load.context = scenario.model.spec.trainedContext;
    return scenario;
}

/// Whether one is given.
bool readBudget(const Arguments& arguments, Scenario& scenario) {
    const auto typed = arguments.text("--budget");
    const auto device = arguments.text("--device");
    if (device) {
        const std::vector<DeviceInfo> devices = listDevices();
        const auto found =
            *device == "auto" ? devices.begin() : std::ranges::find_if(devices, [&](const DeviceInfo& each) {
                return each.id == *device || each.id.starts_with(*device + ':');
            });
        if (found == devices.end()) {
            throw Error(fmt::format("There is no device '{}'.", *device),
                        "`lamella-cli devices` lists them.");
        }
        scenario.useDevice(*found);
    }
    if (!typed) {
        return device || arguments.has("--open");
    }
    const DeviceKind kind = device ? scenario.deployment.device : DeviceKind::Discrete;
    const std::uint64_t bytes = parseBytes(*typed).value_or(0);
    if (const auto card = std::ranges::find(commonCards(), lowerCase(*typed), &GpuCard::id);
        card != commonCards().end()) {
        scenario.useCard(*card);
    } else if (bytes == 0 || bytes > maxPlannedBytes) {
        refuseValue("--budget", *typed,
                    fmt::format("a size such as 24GiB or 24GB, up to {}, or a card ({})",
                                formatBytes(maxPlannedBytes), cardIds()));
    } else {
        const std::uint64_t bandwidth = scenario.budget.bandwidth;
        scenario.useSize(bytes);
        scenario.budget.bandwidth = bandwidth;
    }
    scenario.deployment.device = kind;
    return true;
}

/// Changes what the options name, and nothing else. Returns whether there is a budget.
bool applyPlanOptions(const Arguments& arguments, Scenario& scenario) {
    const auto read = [&](const std::string& option, std::uint32_t& value, std::uint32_t most = UINT32_MAX) {
        value = arguments.count(option, 1, most).value_or(value);
    };
    ModelSpec& spec = scenario.model.spec;
    read("--layers", spec.layers);
    read("--heads", spec.heads);
    read("--kv-heads", spec.kvHeads);
    read("--head-dim", spec.headDim);
    read("--hidden", spec.hidden);
    read("--ffn", scenario.model.ffnWidth());
    read("--vocab", spec.vocab);

    if (const auto runtime = arguments.choice("--runtime", runtimes)) {
        scenario.useRuntime(*runtime);
    }
    ChatLoad& load = scenario.load;
    read("--context", load.context, maxContext);
    read("--batch", load.chats);
    read("--page-size", load.pageTokens, maxPageTokens);
    load.cache = arguments.choice("--kv-type", cacheFormats).value_or(load.cache);
    load.evicts = load.evicts || arguments.has("--evict");

    Deployment& deployment = scenario.deployment;
    deployment.weightFormat =
        arguments.choice("--weight-type", weightFormatNames()).value_or(deployment.weightFormat);
    read("--gpus", deployment.gpus, maxGpus);
    deployment.split = arguments.choice("--split", gpuSplits).value_or(deployment.split);

    const bool hasBudget = readBudget(arguments, scenario);
    Budget& budget = scenario.budget;
    read("--usable", budget.usablePercent, 100);
    if (const auto typed = arguments.text("--reserve")) {
        budget.reserveBytes = parseBytes(*typed).value_or(UINT64_MAX);
        if (budget.reserveBytes > maxPlannedBytes) {
            refuseValue("--reserve", *typed, "a size such as 512MiB");
        }
    }
    if (const auto gigabytes = arguments.wideCount("--bandwidth", 1, maxBandwidth / gigabytePerSecond)) {
        budget.bandwidth = *gigabytes * gigabytePerSecond;
    }
    for (const char* option : {"--usable", "--reserve", "--save", "--csv"}) {
        if (arguments.has(option) && !hasBudget) {
            throw UsageError(fmt::format("{} needs a --budget or a --device.", option));
        }
    }
    return hasBudget;
}

/// Saving over the file that was opened keeps its other scenarios.
void savePlan(const Arguments& arguments, const std::string& file, const Scenario& scenario) {
    std::error_code absent;
    const bool sameFile = std::filesystem::equivalent(file, arguments.text("--open").value_or(""), absent);
    std::vector<Scenario> all = sameFile ? openScenarios(file) : std::vector{scenario};
    all.at(sameFile ? arguments.count("--scenario").value_or(0) : 0) = scenario;
    saveScenarios(file, all);
}

void runPlan(const Arguments& arguments) {
    // Wrong usage is reported before anything is fetched.
    Scenario unused;
    applyPlanOptions(arguments, unused);
    Scenario scenario = startingScenario(arguments);
    const bool hasBudget = applyPlanOptions(arguments, scenario);
    if (scenario.model.format.empty() && scenario.deployment.weightFormat.empty()) {
        throw Error(
            fmt::format("{} has no model.safetensors or other weights, and states no format for them.",
                        scenario.model.name),
            "Pass --weight-type, such as bf16.");
    }
    if (arguments.has("--save") || arguments.has("--csv")) {
        const MemoryOutlook outlook = outlookFor(Sizer(scenario.model, scenario.deployment), scenario);
        if (const auto file = arguments.text("--save")) {
            savePlan(arguments, *file, scenario);
        }
        if (const auto file = arguments.text("--csv")) {
            saveScenarioTable(*file, outlook);
        }
    }
    printPlan(arguments, scenario, hasBudget);
}

} // namespace

Command planCommand() {
    const Options own{
        {"--preset", "ID", "A published model in place of MODEL, such as llama3.1-8b"},
        {"--open", "FILE", "A saved scenario in place of MODEL"},
        {"--scenario", "N", "Which of the file's scenarios (default: 0)"},
        {"--layers", "N", "Override the layers"},
        {"--heads", "N", "Override the query heads"},
        {"--kv-heads", "N", "Override the KV heads"},
        {"--head-dim", "N", "Override the head size"},
        {"--hidden", "N", "Override the hidden width"},
        {"--ffn", "N", "Override the FFN's width, or each expert's"},
        {"--vocab", "N", "Override the vocabulary"},
        {"--context", "N", "Tokens in each chat, such as 32k (default: as trained)"},
        {"--batch", "N", "Concurrent chats (default: 1)"},
        {"--kv-type", "TYPE", alternatives(namesOf(cacheFormats)) + " (default: f16)"},
        {"--weight-type", "TYPE",
         alternatives(weightFormatNames()) + " (default: the files'; bf16 for a preset)"},
        {"--budget", "SIZE", "Each GPU's memory, such as 24GiB or 24GB, or a card: " + cardIds()},
        {"--device", "ID", "Plan for one of this machine's devices, with its memory as the budget"},
        {"--runtime", "NAME", "lamella (default) or vllm, which sets the next three"},
        {"--usable", "PERCENT", "The share of the budget that can be used (default: 100; vllm: 90)"},
        {"--reserve", "SIZE", "Taken from that share (default: 0; vllm: 1GiB)"},
        {"--page-size", "N", "Tokens in a cache page (default: the engine's own; vllm: 16)"},
        {"--evict", "", "Keep only the tokens that a sliding window or a chunk can see"},
        {"--gpus", "N", "How many GPUs share the model (default: 1)"},
        {"--split", "HOW", "tensor (default) or layer"},
        {"--bandwidth", "GB/S", "Each GPU's, for the speed ceiling (default: the card's, else 1000)"},
        outputOption("--save", "Save the scenario, for --open or the Memory page"),
        outputOption("--csv", "Write every point of the Memory page's charts")};
    return {"plan",
            "Work out the memory that a model needs, and what fits a budget",
            {modelOption(Presence::Optional), own, jsonOption()},
            runPlan};
}

} // namespace lamella::cli
