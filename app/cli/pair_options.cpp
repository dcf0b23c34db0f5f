#include "cli/pair_options.h"

#include "base/units.h"
#include "cli/model_options.h"
#include "cli/task.h"

namespace lamella::cli {

Options twoModelOptions(const ModelArgument& first, const ModelArgument& second) {
    return {{first.name, " ", first.help, Presence::Required},
            {second.name, " ", second.help, Presence::Required},
            modelOption().back()};
}

Options inTurnOption() {
    return {{"--in-turn", "", "Load one model at a time (default: only when both do not fit)"}};
}

Options csvOption() {
    return {{"--csv", "FILE", "Also write a row for each token, as CSV"}};
}

std::shared_ptr<const Model> openModelNamed(const Arguments& arguments, const std::string& name,
                                            TokenizerNeed need) {
    Arguments own = arguments;
    own.values["MODEL"] = arguments.all(name);
    return openModel(own, need);
}

ModelPair startPair(const Arguments& arguments, const BySide<ModelSetup>& setups, std::size_t tokens) {
    ModelPair pair(setups, tokens, arguments.has("--in-turn") ? Loading::InTurn : loadingFor(setups, tokens));
    const Task task("Loading", formatBytes);
    pair.preload(task.progress());
    return pair;
}

} // namespace lamella::cli
