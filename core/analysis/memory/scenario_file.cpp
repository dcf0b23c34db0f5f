#include "analysis/memory/scenario_file.h"

#include "analysis/memory/model_json.h"
#include "base/json_depth.h"
#include "base/whole_file.h"
#include "base/wording.h"

#include <algorithm>
#include <ostream>

namespace lamella {
namespace {

constexpr const char* scenarioFormatName = "lamella-memory-scenarios";
constexpr std::uint32_t scenarioFormatVersion = 1;

std::uint64_t wholeNumber(const Settings& keys, const std::string& key, std::uint64_t least,
                          std::uint64_t most) {
    const nlohmann::json& value = keys.raw(key);
    if (!value.is_number_unsigned() || value.get<std::uint64_t>() < least ||
        value.get<std::uint64_t>() > most) {
        throw Error(Core::tr("Its \"{}\" is not a whole number from {} to {}.", key, least, most));
    }
    return value;
}

template <class Choice, std::size_t Count>
Choice namedChoice(const Settings& keys, const std::string& key, const std::array<Choice, Count>& choices) {
    const auto name = keys.get<std::string>(key);
    const auto* found = std::ranges::find(choices, name, [](Choice choice) { return nameOf(choice); });
    if (found == choices.end()) {
        throw Error(Core::tr("Its \"{}\" is the unknown \"{:.40}\".", key, name));
    }
    return *found;
}

Scenario scenarioFromJson(const Settings& keys) {
    const auto count = [&](const std::string& key, std::uint32_t least, std::uint32_t most) {
        return static_cast<std::uint32_t>(wholeNumber(keys, key, least, most));
    };
    Scenario scenario{.model = modelFromJson(keys.get<Settings>("model")),
                      .deployment = {.weightFormat = keys.get<std::string>("weight_type"),
                                     .runtime = namedChoice(keys, "runtime", runtimes),
                                     .gpus = count("gpus", 1, maxGpus),
                                     .split = namedChoice(keys, "split", gpuSplits),
                                     .device = namedChoice(keys, "device_kind", plannedDeviceKinds)},
                      .load = {.context = count("context", 1, maxContext),
                               .chats = count("batch", 1, UINT32_MAX),
                               .cache = namedChoice(keys, "kv_type", cacheFormats),
                               .pageTokens = count("page_size", 0, maxPageTokens),
                               .evicts = keys.get<bool>("evict")},
                      .budget = {.bytes = wholeNumber(keys, "budget_bytes", 1, maxPlannedBytes),
                                 .name = keys.get<std::string>("budget_name"),
                                 .bandwidth = wholeNumber(keys, "bandwidth", 1, maxBandwidth),
                                 .usablePercent = count("usable_percent", 1, 100),
                                 .reserveBytes = wholeNumber(keys, "reserve_bytes", 0, maxPlannedBytes)}};
    refuseUnknownKeys(keys);
    Sizer(scenario.model, scenario.deployment).footprint(scenario.load);
    return scenario;
}

nlohmann::ordered_json scenarioToJson(const Scenario& scenario) {
    const auto& [model, deployment, load, budget] = scenario;
    return {{"weight_type", deployment.weightFormat},
            {"runtime", nameOf(deployment.runtime)},
            {"gpus", deployment.gpus},
            {"split", nameOf(deployment.split)},
            {"device_kind", nameOf(deployment.device)},
            {"context", load.context},
            {"batch", load.chats},
            {"kv_type", nameOf(load.cache)},
            {"page_size", load.pageTokens},
            {"evict", load.evicts},
            {"budget_bytes", budget.bytes},
            {"budget_name", budget.name},
            {"bandwidth", budget.bandwidth},
            {"usable_percent", budget.usablePercent},
            {"reserve_bytes", budget.reserveBytes},
            {"model", modelToJson(model)}};
}

std::vector<Scenario> scenariosFromJson(const Settings& file) {
    if (file.raw("format") != scenarioFormatName) {
        throw Error(Core::tr("It does not hold memory scenarios."),
                    Core::tr("Choose a file that the Memory page or `plan` saved."));
    }
    if (const auto version = file.get<std::uint32_t>("version"); version != scenarioFormatVersion) {
        throw Error(Core::tr("It is in version {} of the format, and this Lamella reads version {}.", version,
                             scenarioFormatVersion),
                    Core::tr("Open it with a newer Lamella."));
    }
    const nlohmann::json& entries = file.raw("scenarios");
    if (!entries.is_array() || entries.empty() || entries.size() > maxSavedScenarios) {
        throw Error(Core::tr("Its \"scenarios\" is not a list of 1 to {}.", maxSavedScenarios));
    }
    refuseUnknownKeys(file);
    std::vector<Scenario> scenarios;
    for (const nlohmann::json& entry : entries) {
        scenarios.push_back(scenarioFromJson(Settings(entry)));
    }
    return scenarios;
}

} // namespace

std::string scenariosToText(std::span<const Scenario> scenarios) {
    nlohmann::ordered_json file{{"format", scenarioFormatName}, {"version", scenarioFormatVersion}};
    for (const Scenario& scenario : scenarios) {
        file["scenarios"].push_back(scenarioToJson(scenario));
    }
    return file.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

std::vector<Scenario> scenariosFromText(std::string_view text) {
    return scenariosFromJson(
        Settings(nestsTooDeeply(text) ? nlohmann::json() : nlohmann::json::parse(text, nullptr, false)));
}

void saveScenarios(const std::filesystem::path& path, std::span<const Scenario> scenarios) {
    writeWholeFile(path, [&](std::ostream& stream) { stream << scenariosToText(scenarios); });
}

std::vector<Scenario> openScenarios(const std::filesystem::path& path) {
    return withSettings(path, scenariosFromJson);
}

} // namespace lamella
