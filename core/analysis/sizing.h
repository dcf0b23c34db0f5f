#pragma once

#include "base/units.h"
#include "session/model.h"
#include "session/model_planner.h"

#include <cstdint>
#include <vector>

namespace lamella {

/// The largest cache or budget that can be planned: 1 EiB.
inline constexpr std::uint64_t maxPlannedBytes = gibibyte * gibibyte;

/// What a model is asked to serve.
struct ChatLoad {
    std::uint32_t context = 1;
    std::uint32_t chats = 1;
    DType kvType = DType::F16;
    /// 0 for the engine's own size.
    std::uint32_t pageTokens = 0;
};

/// Every chat at a full context, and one token being inspected.
struct Footprint {
    std::uint32_t context = 0;
    std::uint64_t weightBytes = 0;
    std::uint64_t workspaceBytes = 0;
    /// Whole pages.
    std::uint64_t cacheBytes = 0;
    /// The formula, with no padding.
    std::uint64_t kvBytes = 0;
    /// The formula for a server that evicts what a sliding window hides.
    std::uint64_t kvBytesWindowed = 0;
    /// The pages of one chat: all that another chat adds.
    std::uint64_t chatBytes = 0;
    CacheShape cache;

    std::uint64_t fixedBytes() const { return weightBytes + workspaceBytes; }
    std::uint64_t totalBytes() const { return fixedBytes() + cacheBytes; }
    std::uint32_t mostChats(std::uint64_t budget) const;
};

/// Answers "will it fit?" from the plans that the engine allocates from.
class Sizer {
public:
    /// `weights` is a Model's, or `weightsOf(spec, type)`.
    Sizer(const ModelSpec& spec, const std::vector<Weight>& weights, const DeviceTraits& traits = {});

    const ModelSpec& spec() const { return spec_; }

    /// Throws an Error for a cache past `maxPlannedBytes`.
    Footprint footprint(const ChatLoad& load) const;

    /// In whole pages, at `load`'s chats: 0 when nothing fits, and at most `maxContext`.
    std::uint32_t longestContext(const ChatLoad& load, std::uint64_t budget) const;

    /// The formula, if the model had `kvHeads` KV heads.
    std::uint64_t kvBytesWith(std::uint32_t kvHeads, const ChatLoad& load) const;
    /// What one decode step of all chats reads at a full context: each weight once, and the whole cache.
    std::uint64_t stepBytesWith(std::uint32_t kvHeads, const ChatLoad& load) const;

private:
    ModelSpec spec_;
    ModelPlanner planner_;
    std::uint64_t stepWeightBytes_ = 0;
};

/// Whether `spec` and `type` are what the model's files hold.
bool isAsStored(const Model& model, const ModelSpec& spec, DType type);

/// In the formats of `model`, which may be null, while `type` is its own; otherwise all of `type`. Throws an
/// Error for an impossible shape.
std::vector<Weight> weightsToPlan(const Model* model, const ModelSpec& spec, DType type);

/// The KV head counts that `heads` query heads can share evenly, in rising order.
std::vector<std::uint32_t> kvHeadChoices(std::uint32_t heads);

} // namespace lamella
