#pragma once

#include "analysis/model_pair.h"
#include "cli/command.h"

// What the commands that run two models share.
namespace lamella::cli {

struct ModelArgument {
    std::string name;
    std::string help;
};
/// In place of `modelOption`.
Options twoModelOptions(const ModelArgument& first, const ModelArgument& second);
Options inTurnOption();
Options csvOption();
Options betaOption();
double readBeta(const Arguments& arguments);

/// `openModel`, for the argument `name`.
std::shared_ptr<const Model> openModelNamed(const Arguments& arguments, const std::string& name,
                                            TokenizerNeed need = TokenizerNeed::Required);

/// With as much loaded as can be held at once.
ModelPair startPair(const Arguments& arguments, const BySide<ModelSetup>& setups, std::size_t tokens);

} // namespace lamella::cli
