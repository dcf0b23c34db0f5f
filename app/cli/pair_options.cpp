#include "cli/pair_options.h"

#include "analysis/dpo.h"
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
    return {outputOption("--csv", "Also write a row for each token, as CSV")};
}

Options betaOption() {
    return {{"--beta", "B", fmt::format("DPO's beta, the scale of a reward (default: {})", usualBeta)}};
}

double readBeta(const Arguments& arguments) {
    const std::optional<float> typed = arguments.number("--beta");
    if (typed && !(*typed > 0 && *typed <= largestBeta)) {
        refuseValue("--beta", *arguments.text("--beta"),
                    fmt::format("a number above 0 and at most {}", largestBeta));
    }
    // By its shortest digits, so that 0.1 stays 0.1.
    return typed ? std::stod(fmt::format("{}", *typed)) : usualBeta;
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
