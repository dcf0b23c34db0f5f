#include "backend/vulkan/recording.h"

#include <algorithm>

namespace lamella::vulkan {

Recording PassRecorder::record(const Program& program, const PassLayout& layout, const RecordingKey& key) {
    const PassContext context{program,
                              layout,
                              tuning_,
                              workspace_.cache,
                              workspace_.weights->placements,
                              workspace_.weights->blockAddresses,
                              workspace_.scratch->address(),
                              workspace_.results ? workspace_.results->address() : 0,
                              key.rows,
                              key.depth};
    std::vector<Dispatch> dispatches;
    std::vector<std::size_t> operationEnds;
    for (const Operation& operation : program.operations) {
        std::ranges::move(lower(context, operation), std::back_inserter(dispatches));
        operationEnds.push_back(dispatches.size());
    }
    if (key.handover.makesGuess) {
        dispatches.push_back(lowerGuess(context));
    }
    pipelines_.compile(dispatches);

    Recording recording{.key = key, .counts = {.dispatches = dispatches.size()}};
    std::vector<vk::raii::CommandBuffer>& batches = recording.batches;
    batches.push_back(queue_.begin());
    recordArrival(layout, recording);
    if (key.timed) {
        recording.stopwatch = std::make_unique<Stopwatch>(gpu_, batches.back(), operationEnds.size());
    }
    std::uint64_t work = 0;
    std::uint32_t operation = 0;
    for (std::size_t index = 0; index < dispatches.size(); ++index) {
        const Dispatch& dispatch = dispatches[index];
        if (index > 0) {
            computeBarrier(batches.back());
            ++recording.counts.barriers;
        }
        // Drivers end a submission that runs for about two seconds, and Stop should act much sooner.
        if (work > 0 && work + dispatch.work > tuning_.submissionWork) {
            batches.back().end();
            batches.push_back(queue_.begin());
            work = 0;
        }
        work += dispatch.work;
        recording.counts.weightBytesRead += dispatch.weightBytes;
        pipelines_.record(batches.back(), dispatch);
        if (key.timed && operation < operationEnds.size() && operationEnds[operation] == index + 1) {
            recording.stopwatch->mark(batches.back(), operation++);
        }
    }
    recordDeparture(layout, recording);
    batches.back().end();
    return recording;
}

void PassRecorder::recordArrival(const PassLayout& layout, Recording& recording) const {
    const vk::raii::CommandBuffer& commands = recording.batches.back();
    const Handover& handover = recording.key.handover;
    const vk::Buffer scratch = workspace_.scratch->handle();
    // The inputs start with the first row's token.
    const std::uint64_t guessedBytes = handover.takesGuess ? sizeof(TokenId) : 0;
    beginTransfers(commands);
    if (handover.takesGuess) {
        commands.copyBuffer(scratch, scratch, vk::BufferCopy{layout.guessOffset, 0, guessedBytes});
    }
    commands.copyBuffer(workspace_.transfer->handle(), scratch,
                        vk::BufferCopy{handover.transferOffset + guessedBytes, guessedBytes,
                                       layout.inputBytes - guessedBytes});
    commands.fillBuffer(scratch, layout.arrivalsOffset, layout.arrivalsBytes, 0);
    endTransfers(commands);
    recording.counts.barriers += 2;
}

void PassRecorder::recordDeparture(const PassLayout& layout, Recording& recording) const {
    if (layout.resultBytes == 0) {
        return;
    }
    const vk::raii::CommandBuffer& commands = recording.batches.back();
    const Buffer& transfer = *workspace_.transfer;
    const std::uint64_t offset = recording.key.handover.transferOffset + layout.inputBytes;
    const std::uint64_t bytes = std::min(layout.resultBytes, transfer.size() - offset);
    beginTransfers(commands);
    commands.copyBuffer(workspace_.results->handle(), transfer.handle(), vk::BufferCopy{0, offset, bytes});
    if (recording.key.handover.makesGuess) {
        commands.copyBuffer(workspace_.scratch->handle(), transfer.handle(),
                            vk::BufferCopy{layout.guessOffset, offset + bytes, sizeof(TokenId)});
    }
    endTransfers(commands);
    recording.counts.barriers += 2;
    recording.firstResults = transfer.mapped().subspan(offset, bytes);
}

} // namespace lamella::vulkan
