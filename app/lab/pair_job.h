#pragma once

#include "analysis/model_pair.h"

#include <QString>

#include <type_traits>

namespace lamella {

class JobStrip;
struct Workbench;

/// The first is the open model.
struct PairChoice {
    BySide<ModelSetup> setups;
    /// A MODEL argument to open in place of the second setup's model, unless it is empty.
    QString secondName;
    /// Whether the first runs with the chat's edits. They may name positions, and so suit only its tokens.
    bool takesChatEdits = false;
};

using PairDelivery = std::function<void()>;
using PairWork = std::function<PairDelivery(ModelPair&, const Progress&)>;
void startOnPair(Workbench& bench, JobStrip& strip, const QString& title, const PairChoice& choice,
                 std::size_t tokens, const PairWork& work);

/// Runs `work(ModelPair&, const Progress&)` on the engine thread, then `done(std::shared_ptr<const Result>)`
/// on this one. Where both models do not fit, the chat gives up its Session meanwhile.
template <class Work, class Done>
void runOnPair(Workbench& bench, JobStrip& strip, const QString& title, const PairChoice& choice,
               std::size_t tokens, const Work& work, const Done& done) {
    using Result = std::invoke_result_t<const Work&, ModelPair&, const Progress&>;
    startOnPair(bench, strip, title, choice, tokens,
                [work, done](ModelPair& pair, const Progress& progress) -> PairDelivery {
                    return [done, result = std::make_shared<const Result>(work(pair, progress))] {
                        done(result);
                    };
                });
}

} // namespace lamella
