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

    bool operator==(const Workload&) const = default;

    /// `chats` full contexts and one inspection at the end of one. With `pageTokens` 0, the engine's own
    /// size.
    static Workload full(std::uint32_t context, std::uint32_t chats, DType kvType,
                         std::uint32_t pageTokens = 0);
};

/// The page size that the engine uses for a context.
std::uint32_t defaultPageTokens(std::uint32_t context);

/// The passes that every plan has room for.
/// The passes of a chat. The processor reads a short prompt with decode's kernels, up to the last residual.
enum class PassRole : std::uint8_t { Prefill, Decode, Replay, ShortPrompt };
inline constexpr std::size_t passRoleCount = 4;
inline constexpr std::uint32_t shortPromptRows = 12;

/// All that a pass's program depends on.
struct PassRecipe {
    PassKind kind = PassKind::Decode;
    /// From past the first layer, the residual comes with the pass.
    Range layers;
    /// Its captures and its edits.
    std::vector<Probe> probes;

    bool operator==(const PassRecipe&) const = default;
};

/// How many layers have to run for a tap to be reached.
std::uint32_t layerAfter(TapId tap, const ModelSpec& spec);

/// Records a model's passes once, so that each plan after that is quick. It needs no device and no weights'
/// values. A Session allocates from the same plans.
class ModelPlanner {
public:
    /// `weights` is a Model's, or `weightsOf(spec, type)`.
    ModelPlanner(ModelSpec spec, std::vector<Weight> weights, DeviceTraits traits = {}, Range layers = {});

    /// Those that its layers need.
    const std::vector<Weight>& weights() const { return weights_; }

    MemoryPlan plan(const Workload& workload) const;
    /// With room for `other` too, and with a spare page if it `replays`.
    MemoryPlan plan(const Workload& workload, const PassLayout& other, bool replays) const;

    /// The part of a pass that falls in its layers. Where the pass goes on after them, the residual that
    /// leaves them is captured too.
    Program record(const PassRecipe& recipe, DType kvType) const;

    /// Null for a pass that this device does not run.
    const std::shared_ptr<const Program>& program(PassRole role, DType kvType) const;
    PassLimits limits(PassRole role, const Workload& workload) const;

private:
    ModelSpec spec_;
    std::vector<Weight> weights_;
    DeviceTraits traits_;
    Range layers_;
    /// For a floating-point cache, and for a quantised one.
    std::array<std::array<std::shared_ptr<const Program>, 2>, passRoleCount> programs_;
};

} // namespace lamella
