#include "base/units.h"
#include "cli/report.h"
#include "cli/terminal.h"
#include "hub/local_models.h"

#include <array>

namespace lamella::cli {
namespace {

void runModels(const Arguments& arguments) {
    constexpr std::array storeKeys{"huggingface", "ollama", "lmstudio"};
    Json models = Json::array();
    std::vector<Row> rows{{"Model", "Store", "Size", "Parameters", "Format"}};
    for (const LocalModel& model : listLocalModels()) {
        const bool runs = model.problem.empty();
        const auto ifItRuns = [&](const Json& value) { return runs ? value : Json(); };
        models.push_back({{"name", model.name},
                          {"store", storeKeys.at(static_cast<std::size_t>(model.store))},
                          {"path", model.path.string()},
                          {"bytes", model.bytes},
                          {"architecture", ifItRuns(model.architecture)},
                          {"format", ifItRuns(model.format)},
                          {"parameters", ifItRuns(model.parameters)},
                          {"problem", runs ? Json() : Json(model.problem)}});
        rows.push_back({model.name, std::string(nameOf(model.store)), formatBytes(model.bytes),
                        runs ? formatCount(model.parameters) : "",
                        runs ? model.format : "Cannot be run; `info` says why"});
    }
    if (wantsJson(arguments)) {
        printJson({{"models", models}});
    } else if (models.empty()) {
        note("There are no models in the Hugging Face cache, or in the folders of Ollama or LM Studio. "
             "Try `lamella-cli pull HuggingFaceTB/SmolLM2-135M-Instruct`.");
    } else {
        printTable("<<>><", rows);
    }
}

} // namespace

Command modelsCommand() {
    return {"models",
            "List the models in the Hugging Face cache, Ollama and LM Studio",
            {jsonOption()},
            runModels};
}

} // namespace lamella::cli
