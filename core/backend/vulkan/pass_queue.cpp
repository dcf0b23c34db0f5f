#include "backend/vulkan/pass_queue.h"

#include "backend/vulkan/pass_inputs.h"

#include <algorithm>

namespace lamella::vulkan {

RecordedPass::~RecordedPass() {
    queue.settle();
}

bool PassQueue::Step::isWanted(const RecordedPass& wanted, const PassRow& wantedRow) const {
    return pass == &wanted && row.token == wantedRow.token && row.position == wantedRow.position &&
           row.ownPage == wantedRow.ownPage;
}

std::span<const std::byte> PassQueue::run(RecordedPass& pass, const PassInput& input,
                                          const std::stop_token& stop) {
    input.checkAgainst(pass.layout.limits);
    if (!stop.stop_requested() && canRunAhead(pass, input)) {
        try {
            return runWithLookahead(pass, input);
        } catch (...) {
            queue_.drain();
            ahead_.reset();
            throw;
        }
    }
    if (pass.layout.resultBytes == 0 && input.seconds.empty() && fitsHalf(pass.layout.inputBytes)) {
        leaveRunning(pass, input, stop);
        return {};
    }
    settle();
    const Recording& recording = recordingFor(pass, input, {});
    writeAndCount(pass, recording, input);
    queue_.run(recording.batches, stop);
    if (recording.stopwatch) {
        recording.stopwatch->read(input.seconds);
    }
    return recording.firstResults;
}

void PassQueue::settle() noexcept {
    if (ahead_ || runningOffset_) {
        queue_.drain();
        ahead_.reset();
        runningOffset_.reset();
    }
}

void PassQueue::leaveRunning(RecordedPass& pass, const PassInput& input, const std::stop_token& stop) {
    if (ahead_) {
        settle();
    }
    // The running pass still needs its half of the transfer buffer, and the recording for that half.
    const std::uint64_t offset = runningOffset_ == 0U ? workspace_.transfer->size() / 2 : 0;
    const Recording& recording = recordingFor(pass, input, {.transferOffset = offset});
    writeAndCount(pass, recording, input);
    queue_.start(recording.batches, stop);
    runningOffset_ = offset;
}

const Recording& PassQueue::recordingFor(RecordedPass& pass, const PassInput& input,
                                         const Handover& handover) {
    const bool decode = pass.program->kind == PassKind::Decode;
    const RecordingKey key{workspace_.version, static_cast<std::uint32_t>(input.rows.size()),
                           decode ? pass.layout.limits.context
                                  : std::ranges::max(input.rows, {}, &PassRow::position).position + 1,
                           !input.seconds.empty(), handover};
    auto kept =
        std::ranges::find(pass.recordings, handover, [](const auto& each) { return each->key.handover; });
    if (kept == pass.recordings.end() || (*kept)->key != key) {
        auto recording = std::make_unique<Recording>(recorder_.record(*pass.program, pass.layout, key));
        ++counters_.recordings;
        kept = kept == pass.recordings.end() ? pass.recordings.emplace(kept) : kept;
        *kept = std::move(recording);
    }
    return **kept;
}

void PassQueue::writeAndCount(const RecordedPass& pass, const Recording& recording, const PassInput& input) {
    const Handover& handover = recording.key.handover;
    const std::span<std::byte> into = workspace_.transfer->mapped().subspan(handover.transferOffset);
    writeInputs(*pass.program, pass.layout, input, workspace_.scratch->address(), into);
    if (handover.makesGuess) {
        writeDraw(input.lookahead.draws.front(), input.lookahead.history,
                  into.subspan(pass.layout.drawOffset));
    }
    counters_.dispatches += recording.counts.dispatches;
    counters_.barriers += recording.counts.barriers;
    counters_.weightBytesRead += recording.counts.weightBytesRead;
    counters_.submissions += recording.batches.size();
}

bool PassQueue::canRunAhead(RecordedPass& pass, const PassInput& input) {
    // A longer step gains nothing that shows, and could not be stopped in time.
    constexpr std::size_t mostBatches = 2;
    const PassLayout& layout = pass.layout;
    return !input.lookahead.draws.empty() && input.seconds.empty() && input.supplied.empty() &&
           layout.drawOffset != 0 && fitsHalf(layout.inputBytes + layout.resultBytes + sizeof(TokenId)) &&
           recordingFor(pass, input, {.makesGuess = true}).batches.size() <= mostBatches;
}

std::span<const std::byte> PassQueue::runWithLookahead(RecordedPass& pass, const PassInput& input) {
    const PassRow& row = input.rows.front();
    judgeGuess(row);
    if (ahead_ && ahead_->isWanted(pass, row)) {
        ++counters_.stepsAhead;
    } else {
        settle();
        ahead_ = start(pass, input, {.makesGuess = true});
    }
    const Step now = *ahead_;
    ahead_.reset();

    PassRow next = row;
    ++next.position;
    // A new page is the session's to allocate.
    if (input.lookahead.draws.size() > 1 && credit_ >= 0 &&
        next.position % workspace_.cache.pageTokens != 0 && next.position < pass.layout.limits.context) {
        PassInput following = input;
        following.rows = {&next, 1};
        following.lookahead.draws = input.lookahead.draws.subspan(1);
        // The steps take turns at the transfer buffer's halves, so that the host reads one while the other is
        // written.
        const std::uint64_t otherHalf =
            workspace_.transfer->size() / 2 - now.recording->key.handover.transferOffset;
        ahead_ =
            start(pass, following, {.transferOffset = otherHalf, .makesGuess = true, .takesGuess = true});
    }

    queue_.waitFor(now.submission);
    const std::span<const std::byte> results = now.recording->firstResults;
    std::memcpy(&next.token, results.data() + results.size(), sizeof next.token);
    guessed_ = next;
    if (ahead_) {
        ahead_->row = next;
    }
    return results;
}

PassQueue::Step PassQueue::start(RecordedPass& pass, const PassInput& input, const Handover& handover) {
    const Recording& recording = recordingFor(pass, input, handover);
    writeAndCount(pass, recording, input);
    std::uint64_t submission = 0;
    for (const vk::raii::CommandBuffer& batch : recording.batches) {
        submission = queue_.submit(batch);
    }
    return {&pass, &recording, input.rows.front(), submission};
}

void PassQueue::judgeGuess(const PassRow& row) {
    // A wrong guess wastes a whole step, and a right one saves a small part of one.
    constexpr int wrongGuessCost = 16;
    if (guessed_ && guessed_->position == row.position) {
        credit_ = std::clamp(credit_ + (guessed_->token == row.token ? 1 : -wrongGuessCost), -wrongGuessCost,
                             2 * wrongGuessCost);
    } else {
        // Another reply may have other settings.
        credit_ = std::max(credit_, 0);
    }
}

} // namespace lamella::vulkan
