#include "chat/chat_reader.h"

#include <algorithm>
#include <utility>

namespace lamella {

struct ChatReader::Step {
    /// How many tokens are done.
    std::size_t reached = 0;
    /// Of the last of those.
    std::vector<TokenScore> scores;
};

namespace {

const std::string readingTopic = "chat: reading";
const std::string hoverTopic = "chat: one score";

/// Of tokens `[begin, end)`. Rows that the cache has are left as they are, so a replay stays exact.
std::vector<TokenScore> scoreRange(JobContext& job, std::size_t begin, std::size_t end) {
    const Tokens& tokens = job.transcript.tokens;
    const bool isCached = sharedLength(job.sequence.tokens(), tokens) >= end - 1;
    Sequence fork = isCached ? job.sequence : Sequence();
    Sequence& sequence = isCached ? fork : job.sequence;
    const auto before = std::span(tokens).first(end - 1);
    if (end - begin == 1) {
        return {scoreOf(job.session.predict(sequence, before, job.progress), tokens[begin])};
    }
    std::vector<TokenScore> scores;
    const auto visit = [&](std::uint32_t position, std::span<const float> logits) {
        scores.push_back(scoreOf(logits, tokens[position + 1]));
    };
    job.session.visitLogits(sequence, before, visit, job.progress, static_cast<std::uint32_t>(begin - 1));
    return scores;
}

} // namespace

ChatReader::ChatReader(Engine& engine) : engine_(engine) {
    connect(&engine, &Engine::failed, this, [this](Request request, const QString& error) {
        if (request == request_) {
            cancel();
            if (!error.isEmpty()) {
                emit failed(error);
            }
        }
    });
}

void ChatReader::follow(const SharedTranscript& transcript, std::uint32_t context) {
    const bool isSameModel =
        transcript_ && transcript_->model == transcript->model && transcript_->edits == transcript->edits;
    const std::size_t shared = isSameModel ? sharedLength(transcript_->tokens, transcript->tokens) : 0;
    if (transcript_ && shared < transcript_->tokens.size()) {
        engine_.cancel(hoverTopic);
        cancel();
        scores_.resize(shared);
    }
    scores_.resize(transcript->tokens.size());
    transcript_ = transcript;
    context_ = context;
}

void ChatReader::forgetScores() {
    std::ranges::fill(scores_, std::nullopt);
    emit scored();
}

const TokenScore* ChatReader::scoreAt(std::size_t position) const {
    return position < scores_.size() && scores_[position] ? &*scores_[position] : nullptr;
}

void ChatReader::setScore(std::size_t position, const TokenScore& score) {
    scores_.resize(std::max(scores_.size(), position + 1));
    scores_[position] = score;
}

void ChatReader::wantScore(std::uint32_t position) {
    if (position == 0 || position >= limit() || scores_[position]) {
        return;
    }
    const auto work = [position](JobContext& job) {
        const bool isReady = sharedLength(job.sequence.tokens(), job.transcript.tokens) + 1 >= position;
        return isReady ? scoreRange(job, position, position + 1) : std::vector<TokenScore>();
    };
    engine_.compute(hoverTopic, JobPace::Urgent, transcript_, this, work,
                    [this, position](const auto& scores) {
                        if (!scores->empty()) {
                            scores_[position] = scores->front();
                            emit scored();
                        }
                    });
}

void ChatReader::setScoresAll(bool scoresAll) {
    scoresAll_ = scoresAll;
    advance();
}

void ChatReader::rebuild() {
    isRebuilding_ = true;
    dropStep();
    advance();
}

void ChatReader::setPaused(bool paused) {
    isPaused_ = paused;
    paused ? cancel() : advance();
}

void ChatReader::cancel() {
    isRebuilding_ = false;
    dropStep();
    emit idled();
}

void ChatReader::dropStep() {
    engine_.cancel(readingTopic);
    request_ = 0;
    reached_ = 0;
}

std::size_t ChatReader::limit() const {
    return std::min<std::size_t>(scores_.size(), context_);
}

void ChatReader::advance() {
    if (isBusy() || isPaused_) {
        return;
    }
    const std::size_t total = limit();
    std::size_t first = scoresAll_ ? 1 : total;
    while (first < total && scores_[first]) {
        ++first;
    }
    std::size_t last = first;
    while (last < std::min(total, first + stepTokens_) && !scores_[last]) {
        ++last;
    }
    if (total == 0 || (first == last && !isRebuilding_)) {
        cancel();
        return;
    }
    const auto work = [first, last, most = stepTokens_](JobContext& job) -> Step {
        const std::size_t cached = sharedLength(job.sequence.tokens(), job.transcript.tokens);
        if (cached + 1 < first) {
            const std::size_t end = std::min(cached + most, first - 1);
            job.session.prefill(job.sequence, std::span(job.transcript.tokens).first(end), job.progress);
            return {.reached = end + 1};
        }
        if (first == last) {
            return {.reached = first};
        }
        return {last, scoreRange(job, first, last)};
    };
    stepTime_.start();
    request_ = engine_.compute(readingTopic, JobPace::Long, transcript_, this, work,
                               [this](const std::shared_ptr<const Step>& step) { take(*step); });
    emit progressed(reached_, total);
}

void ChatReader::take(const Step& step) {
    request_ = 0;
    // A larger step makes better use of the device, and a smaller one lets clicks through sooner.
    if (const qint64 milliseconds = stepTime_.elapsed(); milliseconds < 150) {
        stepTokens_ = std::min<std::size_t>(stepTokens_ * 2, 1024);
    } else if (milliseconds > 600) {
        stepTokens_ = std::max<std::size_t>(stepTokens_ / 2, 32);
    }
    if (!step.scores.empty()) {
        std::ranges::copy(step.scores,
                          scores_.begin() + static_cast<std::ptrdiff_t>(step.reached - step.scores.size()));
        emit scored();
    }
    reached_ = step.reached;
    if (step.reached >= limit() && std::exchange(isRebuilding_, false)) {
        emit rebuilt();
    }
    advance();
}

} // namespace lamella
