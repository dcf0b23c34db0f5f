#pragma once

#include "analysis/memory/scenario.h"

#include <QString>

#include <cstdint>
#include <functional>

namespace lamella {

/// The setting that has just changed.
enum class Factor : std::uint8_t {
    Other,
    Layers,
    Heads,
    KvHeads,
    HeadDim,
    Hidden,
    Ffn,
    Vocab,
    Gpus,
    // These leave the model and its deployment as they are.
    Context,
    Chats,
    CacheType,
    PageSize,
    Usable
};

inline bool keepsSizer(Factor changed) {
    return changed >= Factor::Context;
}

/// The scenario behind the Memory page's controls. A change that cannot be planned is explained and undone.
class ScenarioEditor {
public:
    /// Throws an Error to refuse the scenario.
    std::function<void(const Scenario&, Factor changed)> apply;
    /// Called after every attempt, with the reason if it was refused.
    std::function<void(Factor changed, const QString& problem)> onSettled;

    const Scenario& scenario() const { return scenario_; }
    std::uint32_t count(Factor factor) const;
    /// What the KV heads return to when the query heads allow it.
    std::uint32_t wantedKvHeads() const { return wantedKvHeads_; }

    /// Lowers the GPUs, if it must, to a number that the changed model can be split among.
    void change(Factor factor, const std::function<void(Scenario&)>& edit);
    void setCount(Factor factor, std::uint32_t value);
    void replace(const Scenario& scenario);
    /// One chat of the model as it is published. The budget, the runtime and the GPUs stay.
    void startFrom(const PlannedModel& model, std::uint32_t context, CacheFormat cache);

private:
    void propose(const Scenario& scenario, Factor changed, bool isNew);

    Scenario scenario_;
    std::uint32_t wantedKvHeads_ = 1;
    std::uint32_t wantedGpus_ = 1;
};

} // namespace lamella
