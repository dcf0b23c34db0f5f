#include "cli/model_options.h"
#include "cli/report.h"
#include "io/config.h"

namespace lamella::cli {
namespace {

void runInfo(const Arguments& arguments) {
    const std::filesystem::path folder = modelFolder(arguments, ModelFiles::WithoutWeights);
    const ModelSpec spec = readModelSpec(folder);
    const std::string name = modelName(folder);
    printFacts(arguments, {{"name", name, "Model", name},
                           {"architecture", spec.architecture, "Architecture", spec.architecture},
                           countFact("parameters", "Parameters", parameterCount(spec)),
                           countFact("layers", "Layers", spec.layers),
                           countFact("hidden", "Hidden width", spec.hidden),
                           countFact("ffn", "FFN width", spec.ffn),
                           countFact("heads", "Query heads", spec.heads),
                           countFact("kv_heads", "KV heads", spec.kvHeads),
                           countFact("head_dim", "Head size", spec.headDim),
                           countFact("vocab", "Vocabulary", spec.vocab),
                           countFact("context", "Trained context", spec.trainedContext),
                           {"path", folder.string(), "Folder", folder.string()}});
}

} // namespace

Command infoCommand() {
    return {"info", "Show a model's shape", {modelOption(), jsonOption()}, runInfo};
}

} // namespace lamella::cli
