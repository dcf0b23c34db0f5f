#pragma once

#include "backend/vulkan/recording.h"

namespace lamella::vulkan {

class PassQueue;

struct RecordedPass final : Executable {
    RecordedPass(PassQueue& queue, std::shared_ptr<const Program> program, PassLayout layout)
        : queue(queue), program(std::move(program)), layout(std::move(layout)) {}
    ~RecordedPass() override;

    PassQueue& queue;
    std::shared_ptr<const Program> program;
    PassLayout layout;
    /// One for each Handover that it has had.
    std::vector<std::unique_ptr<Recording>> recordings;
};

/// Runs passes. With a Lookahead, it leaves the next decode step running on a guessed token. That step's K
/// and V go to the free slot after this one's, so abandoning it harms nothing. A pass with no results is left
/// running too, while the host allocates the next one's pages and records it.
class PassQueue {
public:
    PassQueue(const Gpu& gpu, const Tuning& tuning, CommandQueue& queue, const Workspace& workspace)
        : queue_(queue), workspace_(workspace), recorder_(gpu, tuning, queue, workspace) {}

    /// Returns the results that came back with it.
    std::span<const std::byte> run(RecordedPass& pass, const PassInput& input, const std::stop_token& stop);

    /// Waits for what was left running, and abandons a step ahead. It comes before any other use of the
    /// device's memory.
    void settle() noexcept;

    const BackendCounters& counters() const { return counters_; }

private:
    struct Step {
        const RecordedPass* pass;
        const Recording* recording;
        PassRow row;
        std::uint64_t submission;

        bool isWanted(const RecordedPass& wanted, const PassRow& wantedRow) const;
    };

    const Recording& recordingFor(RecordedPass& pass, const PassInput& input, const Handover& handover);
    void writeAndCount(const RecordedPass& pass, const Recording& recording, const PassInput& input);
    bool fitsHalf(std::uint64_t bytes) const { return bytes <= workspace_.transfer->size() / 2; }
    void leaveRunning(RecordedPass& pass, const PassInput& input, const std::stop_token& stop);
    bool canRunAhead(RecordedPass& pass, const PassInput& input);
    std::span<const std::byte> runWithLookahead(RecordedPass& pass, const PassInput& input);
    Step start(RecordedPass& pass, const PassInput& input, const Handover& handover);
    void judgeGuess(const PassRow& row);

    CommandQueue& queue_;
    const Workspace& workspace_;
    PassRecorder recorder_;
    BackendCounters counters_;
    std::optional<Step> ahead_;
    /// Where a pass that was left running has its inputs, in the transfer buffer.
    std::optional<std::uint64_t> runningOffset_;
    /// The row that the last step's guess foretold.
    std::optional<PassRow> guessed_;
    /// Right guesses raise it and wrong ones lower it. Below zero, running ahead would waste more than it
    /// saves.
    int credit_ = 0;
};

} // namespace lamella::vulkan
