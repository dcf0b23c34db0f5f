#pragma once

#include "backend/vulkan/lowering.h"
#include "backend/vulkan/pipelines.h"
#include "backend/vulkan/stopwatch.h"
#include "backend/vulkan/weight_store.h"

namespace lamella::vulkan {

/// The memory that passes run in.
struct Workspace {
    CacheShape cache;
    std::unique_ptr<WeightStore> weights;
    std::unique_ptr<Buffer> scratch;
    std::unique_ptr<Buffer> results;
    std::unique_ptr<Buffer> transfer;
    /// Counts the changes to those three, each of which outdates recorded commands.
    std::uint64_t version = 0;
};

/// How a pass meets the one before and the one after.
struct Handover {
    /// Where its inputs start in the transfer buffer. Its first results follow them, and then its guess.
    std::uint64_t transferOffset = 0;
    bool makesGuess = false;
    /// Whether its token is the last pass's guess.
    bool takesGuess = false;

    bool operator==(const Handover&) const = default;
};

/// All that recorded commands depend on, beyond their program.
struct RecordingKey {
    std::uint64_t workspace = 0;
    std::uint32_t rows = 0;
    std::uint32_t depth = 0;
    bool timed = false;
    Handover handover;

    bool operator==(const RecordingKey&) const = default;
};

/// One pass as command buffers, each short enough to be a submission.
struct Recording {
    RecordingKey key;
    std::vector<vk::raii::CommandBuffer> batches;
    std::unique_ptr<Stopwatch> stopwatch;
    /// In the transfer buffer: the results that come back with the pass itself.
    std::span<const std::byte> firstResults;
    /// What one run adds.
    BackendCounters counts;
};

class PassRecorder {
public:
    PassRecorder(const Gpu& gpu, const Tuning& tuning, const CommandQueue& queue, const Workspace& workspace)
        : gpu_(gpu), tuning_(tuning), queue_(queue), workspace_(workspace), pipelines_(gpu) {}

    Recording record(const Program& program, const PassLayout& layout, const RecordingKey& key);

private:
    void recordArrival(const PassLayout& layout, Recording& recording) const;
    void recordDeparture(const PassLayout& layout, Recording& recording) const;

    const Gpu& gpu_;
    const Tuning& tuning_;
    const CommandQueue& queue_;
    const Workspace& workspace_;
    Pipelines pipelines_;
};

} // namespace lamella::vulkan
