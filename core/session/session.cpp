#include "session/session.h"

#include "base/shared_length.h"
#include "base/units.h"
#include "base/wording.h"
#include "session/pass_runner.h"
#include "session/variant_sweep.h"

#include <algorithm>
#include <bit>

namespace lamella {
namespace {

/// Each row of logits is a whole vocabulary.
constexpr std::uint32_t mostLogitRows = 128;
constexpr std::array logitsAlone{TapId{Tap::Logits}};

/// A pass's only row stays where it is until the next pass.
Session::LogitsVisitor keepingIn(std::span<const float>& logits) {
    return [&logits](std::uint32_t, std::span<const float> row) { logits = row; };
}

void checkFinite(std::span<const float> logits, DType cacheType) {
    // Adding one to an exponent carries into the sign only for infinity and NaN; this form vectorises.
    std::uint32_t carries = 0;
    for (const float logit : logits) {
        carries |= (std::bit_cast<std::uint32_t>(logit) & 0x7f800000U) + 0x00800000U;
    }
    if ((carries >> 31U) != 0) {
        throw Error(
            Core::tr("The model's numbers overflowed: a logit is not finite."),
            cacheType == DType::F16 || cacheType == DType::Q8_0
                ? Core::tr("Use a bf16 or f32 cache (--kv-type) or exact arithmetic (--exact), or check that "
                           "the weights are sound.")
                : Core::tr("Check that the weights are sound."));
    }
}

} // namespace

Session::Session(std::shared_ptr<const Model> model, const SessionOptions& options, const Progress& progress)
    : model_(std::move(model)), runner_(std::make_unique<PassRunner>(*model_, options, progress)) {}

Session::~Session() = default;

const Model& Session::model() const {
    return *model_;
}

const DeviceInfo& Session::device() const {
    return runner_->backend().device();
}

const DeviceTraits& Session::traits() const {
    return runner_->backend().traits();
}

std::uint32_t Session::gpuLayers() const {
    return device().kind == DeviceKind::Processor ? 0 : model_->spec.layers - runner_->lastLayers().begin;
}

const CacheShape& Session::cache() const {
    return runner_->cache();
}

std::uint32_t Session::context() const {
    return runner_->context();
}

MemoryReport Session::memory() const {
    return runner_->memory();
}

BackendCounters Session::counters() const {
    return runner_->backend().counters();
}

std::vector<OperationTiming> Session::timed(const std::function<void()>& work) {
    std::vector<OperationTiming> timings;
    runner_->timeInto(&timings);
    try {
        work();
    } catch (...) {
        runner_->timeInto(nullptr);
        throw;
    }
    runner_->timeInto(nullptr);
    return timings;
}

void Session::prefill(Sequence& sequence, std::span<const TokenId> tokens, const Progress& progress) {
    check(tokens, tokens.size());
    prefillChecked(sequence, tokens, progress);
}

void Session::prefillChecked(Sequence& sequence, std::span<const TokenId> tokens, const Progress& progress) {
    sequence.rewind(sharedLength(sequence.tokens(), tokens));
    const std::uint32_t start = sequence.size();
    const std::uint32_t mostRows = runner_->prefillRows();
    while (sequence.size() < tokens.size()) {
        runner_->extend({capturing(PassKind::Prefill, {}, sequence.edits()), {mostRows}, {}, progress.stop},
                        {{nextOf(sequence, tokens, mostRows)}});
        progress.report(sequence.size() - start, tokens.size() - start);
    }
}

std::span<const float> Session::decode(Sequence& sequence, TokenId token, const Progress& progress,
                                       const Lookahead& lookahead) {
    check({&token, 1}, sequence.size() + 1);
    runner_->extend(
        {capturing(PassKind::Decode, logitsAlone, sequence.edits()), {}, {}, progress.stop, lookahead},
        {{{&sequence, {&token, 1}}}});
    std::span<const float> logits;
    passOnLogits(0, keepingIn(logits));
    return logits;
}

void Session::decode(std::span<Sequence* const> sequences, std::span<const TokenId> tokens,
                     const LogitsVisitor& visit, const Progress& progress) {
    for (std::size_t index = 0; index < sequences.size(); ++index) {
        check(tokens.subspan(index, 1), sequences[index]->size() + 1);
    }
    for (std::uint32_t next = 0; next < sequences.size();) {
        const std::uint32_t first = next;
        const std::vector<Probe>& edits = sequences[first]->edits();
        std::vector<Extension> batch;
        do {
            batch.push_back({sequences[next], tokens.subspan(next, 1)});
        } while (++next < sequences.size() && batch.size() < batchRows && sequences[next]->edits() == edits);
        const std::uint32_t room = std::bit_ceil(next - first);
        runner_->extend({capturing(PassKind::Decode, logitsAlone, edits), {room, room}, {}, progress.stop},
                        batch);
        passOnLogits(first, visit);
    }
}

std::span<const float> Session::predict(Sequence& sequence, std::span<const TokenId> tokens,
                                        const Progress& progress, std::span<const Draw> draws) {
    checkPrompt(tokens);
    const std::span<const TokenId> before = tokens.first(tokens.size() - 1);
    sequence.rewind(sharedLength(sequence.tokens(), before));
    // With more rows, or deeper in a context, prefill's kernels save more than reading the weights twice
    // costs.
    constexpr std::size_t shallowContext = 512;
    const std::size_t unread = tokens.size() - sequence.size();
    if (gpuLayers() == 0 && unread > 1 && unread <= shortPromptRows && tokens.size() <= shallowContext) {
        return decodeAtOnce(sequence, tokens.last(unread), progress);
    }
    prefillChecked(sequence, before, progress);
    return decode(sequence, tokens.back(), progress, {draws, tokens});
}

std::span<const float> Session::decodeAtOnce(Sequence& sequence, std::span<const TokenId> tokens,
                                             const Progress& progress) {
    const TapId leaving{Tap::ResidualOut, model_->spec.layers - 1};
    runner_->extend(
        {capturing(PassKind::Decode, {&leaving, 1}, sequence.edits()), {shortPromptRows}, {}, progress.stop},
        {{{&sequence, tokens}}});
    std::vector<float> residuals;
    runner_->appendCaptured(leaving, residuals);
    runner_->unembed(PassKind::Decode, std::span(residuals).last(model_->spec.hidden), sequence.edits(),
                     sequence.size() - 1, progress.stop);
    progress.report(tokens.size(), tokens.size());
    std::span<const float> logits;
    passOnLogits(0, keepingIn(logits));
    return logits;
}

void Session::visitLogits(Sequence& sequence, std::span<const TokenId> tokens, const LogitsVisitor& visit,
                          const Progress& progress, std::uint32_t from) {
    check(tokens, tokens.size());
    prefillChecked(sequence, tokens.first(from), progress);
    const std::uint32_t mostRows = std::min(mostLogitRows, runner_->prefillRows());
    const PassRequest request{
        capturing(PassKind::Prefill, logitsAlone, sequence.edits()), {mostRows}, {}, progress.stop};
    while (sequence.size() < tokens.size()) {
        const std::uint32_t first = sequence.size();
        runner_->extend(request, {{nextOf(sequence, tokens, mostRows)}});
        passOnLogits(first, visit);
        progress.report(sequence.size(), tokens.size());
    }
}

void Session::visitVariants(Sequence& sequence, std::span<const TokenId> tokens,
                            std::span<const std::vector<Probe>> variants, const LogitsVisitor& visit,
                            const Progress& progress) {
    checkPrompt(tokens);
    const auto length = static_cast<std::uint32_t>(tokens.size());
    reach(sequence, tokens, {length - 1, length}, {.stop = progress.stop});
    std::uint64_t done = 0;
    sweepVariants(*runner_, sequence, tokens, variants, progress.stop,
                  [&](std::uint32_t variant, std::span<const float> logits) {
                      checkFinite(logits, cache().type);
                      visit(variant, logits);
                      progress.report(++done, variants.size());
                  });
}

void Session::unembed(std::span<const float> residuals, const LogitsVisitor& visit,
                      const Progress& progress) {
    const std::size_t hidden = model_->spec.hidden;
    if (residuals.size() % hidden != 0) {
        throw Error(Core::tr("{} values are not whole residuals of {}.", residuals.size(), hidden));
    }
    const std::size_t total = residuals.size() / hidden;
    for (std::size_t first = 0; first < total; first += mostLogitRows) {
        const std::size_t rows = std::min<std::size_t>(mostLogitRows, total - first);
        runner_->unembed(PassKind::Prefill, residuals.subspan(first * hidden, rows * hidden), {}, 0,
                         progress.stop);
        runner_->visitCaptured({Tap::Logits}, [&](std::uint32_t row, std::span<const float> logits) {
            visit(first + row, logits);
        });
        progress.report(first + rows, total);
    }
}

void Session::checkPrompt(std::span<const TokenId> tokens) const {
    if (tokens.empty()) {
        throw Error(Core::tr("The input has no tokens."), Core::tr("Give the model some text to read."));
    }
    check(tokens, tokens.size());
}

void Session::check(std::span<const TokenId> tokens, std::size_t length) const {
    if (length > context()) {
        throw Error(
            Core::tr("The context is full: the input has {} tokens, and it holds {}.", formatCount(length),
                     formatCount(context())),
            Core::tr("Enlarge the context (--context on the command line), or start anew with less text."));
    }
    const std::uint32_t vocab = model_->spec.vocab;
    if (const auto unknown = std::ranges::find_if(tokens, [&](TokenId id) { return id >= vocab; });
        unknown != tokens.end()) {
        throw Error(Core::tr("The model has no token {}.", *unknown),
                    Core::tr("Its ids run from 0 to {}.", vocab - 1));
    }
}

void Session::reach(Sequence& sequence, std::span<const TokenId> tokens, Range positions,
                    const Progress& progress) {
    if (positions.end - 1 >= tokens.size()) {
        throw Error(
            Core::tr("There is no token at position {}: the input has {}.", positions.end - 1, tokens.size()),
            Core::tr("Positions count from 0."));
    }
    check(tokens.first(positions.end), positions.end);
    if (sharedLength(sequence.tokens(), tokens) < positions.begin) {
        prefillChecked(sequence, tokens.first(positions.begin), progress);
    }
}

void Session::passOnLogits(std::uint32_t first, const LogitsVisitor& visit) const {
    runner_->visitCaptured({Tap::Logits}, [&](std::uint32_t row, std::span<const float> logits) {
        checkFinite(logits, cache().type);
        visit(first + row, logits);
    });
}

} // namespace lamella
