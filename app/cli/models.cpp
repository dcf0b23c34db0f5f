#include "base/units.h"
#include "cli/report.h"
#include "cli/terminal.h"
#include "hub/local_models.h"

namespace lamella::cli {
namespace {

void runModels(const Arguments& arguments) {
    Json models = Json::array();
    std::vector<Row> rows{{"Model", "Store", "Size", "Parameters", "Format"}};
    for (const LocalModel& model : listLocalModels()) {
        const bool ollama = model.store == ModelStore::Ollama;
        const bool runs = model.problem.empty();
        const auto ifItRuns = [&](const Json& value) { return runs ? value : Json(); };
        models.push_back({{"name", model.name},
                          {"store", ollama ? "ollama" : "huggingface"},
                          {"path", model.path.string()},
                          {"bytes", model.bytes},
                          {"architecture", ifItRuns(model.architecture)},
                          {"format", ifItRuns(model.format)},
                          {"parameters", ifItRuns(model.parameters)},
                          {"problem", runs ? Json() : Json(model.problem)}});
        rows.push_back({model.name, ollama ? "Ollama" : "Hugging Face", formatBytes(model.bytes),
                        runs ? formatCount(model.parameters) : "",
                        runs ? model.format : "Cannot be run; `info` says why"});
    }
    if (wantsJson(arguments)) {
        printJson({{"models", models}});
    } else if (models.empty()) {
        note("There are no models in the Hugging Face cache or in Ollama's store. "
             "Try `lamella-cli pull HuggingFaceTB/SmolLM2-135M-Instruct`.");
    } else {
        printTable("<<>><", rows);
    }
}

} // namespace

Command modelsCommand() {
    return {"models",
            "List the models in the Hugging Face cache and in Ollama's store",
            {jsonOption()},
            runModels};
}

} // namespace lamella::cli
