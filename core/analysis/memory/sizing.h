#pragma once

#include "analysis/memory/cache_format.h"
#include "analysis/memory/gpu_split.h"
#include "backend/device.h"
#include "base/units.h"
#include "session/model_planner.h"

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace lamella {

/// The largest cache or budget that can be planned: 1 EiB.
inline constexpr std::uint64_t maxPlannedBytes = gibibyte * gibibyte;
inline constexpr std::uint32_t maxPageTokens = 65'536;

enum class Runtime : std::uint8_t { Lamella, Vllm };

/// How a model is put on its GPUs.
struct Deployment {
    /// Empty for the model's own.
    std::string weightFormat;
    Runtime runtime = Runtime::Lamella;
    std::uint32_t gpus = 1;
    GpuSplit split = GpuSplit::Tensor;
    /// Each kind of device has a workspace of its own.
    DeviceKind device = DeviceKind::Discrete;
};

/// What a model is asked to serve.
struct ChatLoad {
    std::uint32_t context = 1;
    std::uint32_t chats = 1;
    CacheFormat cache = CacheFormat::F16;
    /// 0 for the engine's own size.
    std::uint32_t pageTokens = 0;
    /// Frees what a window or a chunk hides, which Lamella never does.
    bool evicts = false;
};

/// One GPU's memory, or the sum of several.
struct GpuShare {
    std::uint64_t weightBytes = 0;
    std::uint64_t workspaceBytes = 0;
    /// What the tokens fill.
    std::uint64_t kvBytes = 0;
    /// Whole pages.
    std::uint64_t cacheBytes = 0;
    /// The pages of one chat: all that another chat adds.
    std::uint64_t chatBytes = 0;

    std::uint64_t wasteBytes() const { return cacheBytes - kvBytes; }
    std::uint64_t fixedBytes() const { return weightBytes + workspaceBytes; }
    std::uint64_t totalBytes() const { return fixedBytes() + cacheBytes; }
};

/// Every chat at a full context and, in Lamella, one token being inspected.
struct Footprint {
    std::uint32_t context = 0;
    std::uint32_t pageTokens = 0;
    /// The file's tensors, however many GPUs have a copy.
    std::uint64_t weightBytes = 0;
    /// The formula: every token once, with no padding.
    std::uint64_t kvBytes = 0;
    /// The formula for a server that evicts what a window or a chunk hides.
    std::uint64_t kvBytesWindowed = 0;
    std::uint64_t bytesPerToken = 0;
    std::vector<GpuShare> gpus;

    GpuShare sum() const;
    const GpuShare& fullest() const;
    std::uint64_t totalBytes() const { return sum().totalBytes(); }
    /// The fullest GPU's total with another number of chats. It stops rising at the largest `std::uint64_t`.
    std::uint64_t fullestBytesWith(std::uint32_t chats) const;
    /// `usable` is for each GPU.
    std::uint32_t mostChats(std::uint64_t usable) const;
};

/// Answers "will it fit?" from the plans that the engine allocates from. What the engine cannot run is sized
/// by formula, with the workspace of a dense model of the same widths.
class Sizer {
public:
    /// Throws an Error for an impossible shape, format or split.
    explicit Sizer(PlannedModel model, Deployment deployment = {});

    const PlannedModel& model() const { return model_; }
    const Deployment& deployment() const { return deployment_; }
    const std::string& weightFormat() const { return weightFormat_; }
    const std::vector<ModelShard>& shards() const { return shards_; }

    /// Throws an Error for a cache past `maxPlannedBytes`.
    Footprint footprint(const ChatLoad& load) const;

    /// In whole pages, at `load`'s chats: 0 when nothing fits, and at most `maxContext`.
    std::uint32_t longestContext(const ChatLoad& load, std::uint64_t usable) const;

    /// What makes the figures an estimate. With none, they are the bytes that Lamella would allocate.
    std::vector<std::string> estimateReasons(const ChatLoad& load) const;

private:
    PlannedModel model_;
    Deployment deployment_;
    std::string weightFormat_;
    std::uint64_t weightBytes_ = 0;
    std::vector<ModelShard> shards_;
    /// By a shard's number of layers.
    std::map<std::uint32_t, ModelPlanner> planners_;
};

/// Throws an Error past `maxPlannedBytes`.
std::uint64_t timesChats(std::uint64_t bytes, std::uint32_t chats);

/// The tokens that attention reads in one chat, summed over `layers`, each in whole pages of `pageTokens`.
std::uint64_t rowsInReach(const PlannedModel& model, Range layers, std::uint32_t context,
                          std::uint32_t pageTokens = 1);

} // namespace lamella
