#pragma once

#include "llama/model_spec.h"
#include "plan/pass_layout.h"
#include "program/probe.h"

#include <array>
#include <memory>
#include <vector>

namespace lamella {

/// The longest context that can be run or planned.
inline constexpr std::uint32_t maxContext = 1U << 24U;

/// What a session is asked to hold.
struct Workload {
    std::uint32_t context = 0;
    DType kvType = DType::F16;
    std::uint32_t pageTokens = 0;
    /// In use, over all sequences.
    std::uint64_t pages = 0;
    /// How far into a sequence a token can be inspected; 0 for no inspection.
    std::uint32_t inspectedPositions = 0;
    /// Whether logits are read at every position.
    bool scoring = false;

    bool operator==(const Workload&) const = default;

    /// `chats` full contexts and one inspection at the end of one. With `pageTokens` 0, the engine's own
    /// size.
    static Workload full(std::uint32_t context, std::uint32_t chats, DType kvType,
                         std::uint32_t pageTokens = 0);
};

/// The page size that the engine uses for a context.
std::uint32_t defaultPageTokens(std::uint32_t context);

enum class PassRole : std::uint8_t { Prefill, Decode, Replay, Scoring };
inline constexpr std::size_t passRoleCount = 4;

/// What a model's passes do beyond predicting.
struct Probing {
    std::vector<Probe> edits;
    Range inspectedLayers;
    /// What a scoring pass captures at every position.
    TapId scored{Tap::Logits};

    bool operator==(const Probing&) const = default;
};

/// How many layers have to run for a tap to be reached.
std::uint32_t layerAfter(TapId tap, const ModelSpec& spec);

/// Records a model's passes once, so that each plan after that is quick. It needs no device and no weights'
/// values. A Session allocates from the same plans.
class ModelPlanner {
public:
    /// `weights` is a Model's, or `weightsOf(spec, type)`. Where `layers` end before the model does, each
    /// pass also captures the residual that leaves them.
    ModelPlanner(ModelSpec spec, std::vector<Weight> weights, DeviceTraits traits = {},
                 const Probing& probing = {}, Range layers = {});

    /// Those that its layers need.
    const std::vector<Weight>& weights() const { return weights_; }

    MemoryPlan plan(const Workload& workload) const;

    const std::shared_ptr<const Program>& program(PassRole role, DType kvType) const;
    PassLimits limits(PassRole role, const Workload& workload) const;
    PassLayout layout(PassRole role, const Workload& workload) const;

private:
    ModelSpec spec_;
    std::vector<Weight> weights_;
    DeviceTraits traits_;
    Range layers_;
    /// For a floating-point cache, and for a quantised one.
    std::array<std::array<std::shared_ptr<const Program>, 2>, passRoleCount> programs_;
};

} // namespace lamella
