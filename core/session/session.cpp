#include "session/session.h"

#include "base/units.h"
#include "session/pass_runner.h"

#include <algorithm>
#include <bit>

namespace lamella {
namespace {

std::uint32_t commonPrefix(std::span<const TokenId> a, std::span<const TokenId> b) {
    return static_cast<std::uint32_t>(std::ranges::mismatch(a, b).in1 - a.begin());
}

void checkFinite(std::span<const float> logits, DType cacheType) {
    // Adding one to an exponent carries into the sign only for infinity and NaN; this form vectorises.
    std::uint32_t carries = 0;
    for (const float logit : logits) {
        carries |= (std::bit_cast<std::uint32_t>(logit) & 0x7f800000U) + 0x00800000U;
    }
    if ((carries >> 31U) != 0) {
        throw Error("The model's numbers overflowed: a logit is not finite.",
                    cacheType == DType::F16 || cacheType == DType::Q8_0
                        ? "Use a bf16 or f32 cache (--kv-type) or exact arithmetic (--exact), or check that "
                          "the weights are sound."
                        : "Check that the weights are sound.");
    }
}

std::vector<float> decodedRows(const CacheShape& shape, std::span<const std::byte> stored) {
    std::vector<float> values(stored.size() / shape.rowBytes() * shape.headDim);
    for (std::size_t row = 0; row * shape.headDim < values.size(); ++row) {
        decodeCacheRow(shape.type, stored.subspan(row * shape.rowBytes()),
                       std::span(values).subspan(row * shape.headDim, shape.headDim));
    }
    return values;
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
    sequence.rewind(commonPrefix(sequence.tokens(), tokens));
    const std::uint32_t start = sequence.size();
    while (sequence.size() < tokens.size()) {
        const std::span<const TokenId> rest = tokens.subspan(sequence.size());
        extend(sequence, PassRole::Prefill,
               rest.first(std::min<std::size_t>(rest.size(), runner_->rowsAtOnce(PassRole::Prefill))),
               progress);
        progress.report(sequence.size() - start, tokens.size() - start);
    }
}

std::span<const float> Session::decode(Sequence& sequence, TokenId token, const Progress& progress) {
    check({&token, 1}, sequence.size() + 1);
    extend(sequence, PassRole::Decode, {&token, 1}, progress);
    const std::span<const float> logits = runner_->backend().results(0).first(model_->spec.vocab);
    checkFinite(logits, cache().type);
    return logits;
}

std::span<const float> Session::predict(Sequence& sequence, std::span<const TokenId> tokens,
                                        const Progress& progress) {
    checkPrompt(tokens);
    const TokenId last = tokens.back();
    prefillChecked(sequence, tokens.first(tokens.size() - 1), progress);
    return decode(sequence, last, progress);
}

void Session::visitLogits(Sequence& sequence, std::span<const TokenId> tokens, const LogitsVisitor& visit,
                          const Progress& progress, std::uint32_t from) {
    check(tokens, tokens.size());
    prefillChecked(sequence, tokens.first(from), progress);
    const std::uint32_t vocab = model_->spec.vocab;
    runner_->chooseScoredTap({Tap::Logits});
    while (sequence.size() < tokens.size()) {
        const std::uint32_t first = sequence.size();
        const std::size_t rows =
            std::min<std::size_t>(tokens.size() - first, runner_->rowsAtOnce(PassRole::Scoring));
        extend(sequence, PassRole::Scoring, tokens.subspan(first, rows), progress);
        const std::vector<float> logits = runner_->scoredRows(rows);
        for (std::uint32_t row = 0; row < rows; ++row) {
            const std::span<const float> rowLogits =
                std::span(logits).subspan(std::size_t{row} * vocab, vocab);
            checkFinite(rowLogits, cache().type);
            visit(first + row, rowLogits);
        }
        progress.report(sequence.size(), tokens.size());
    }
}

Trace Session::inspect(Sequence& sequence, std::span<const TokenId> tokens, std::uint32_t position,
                       Range layers, const Progress& progress) {
    if (position >= tokens.size()) {
        throw Error(
            fmt::format("There is no token at position {}: the input has {}.", position, tokens.size()),
            "Positions count from 0.");
    }
    check(tokens.first(position + 1), position + 1);
    const PassRow row{.token = tokens[position], .position = position};
    if (commonPrefix(sequence.tokens(), tokens) < position) {
        prefillChecked(sequence, tokens.first(position), progress);
    }
    return runner_->replay(sequence.edits_, layers, row, sequence.pages_, progress.stop);
}

Session::CacheRow Session::cacheRow(const Sequence& sequence, std::uint32_t layer, std::uint32_t kvHead,
                                    std::uint32_t position) {
    CacheRow row{.storedKey = storedRows(sequence, layer, kvHead, false, {position, position + 1}),
                 .storedValue = storedRows(sequence, layer, kvHead, true, {position, position + 1})};
    row.key = decodedRows(cache(), row.storedKey);
    row.value = decodedRows(cache(), row.storedValue);
    return row;
}

std::vector<float> Session::cacheRows(const Sequence& sequence, std::uint32_t layer, std::uint32_t kvHead,
                                      bool values, Range positions) {
    return decodedRows(cache(), storedRows(sequence, layer, kvHead, values, positions));
}

std::vector<std::byte> Session::storedRows(const Sequence& sequence, std::uint32_t layer,
                                           std::uint32_t kvHead, bool values, Range positions) {
    const CacheShape& shape = cache();
    if (positions.begin > positions.end || positions.end > sequence.size() || layer >= shape.layers ||
        kvHead >= shape.kvHeads) {
        throw Error(fmt::format("The cache has no row {} for layer {} and KV head {}.", positions.end - 1,
                                layer, kvHead));
    }
    std::vector<std::byte> stored((positions.end - positions.begin) * shape.rowBytes());
    for (std::uint32_t position = positions.begin; position < positions.end;) {
        const std::uint32_t slot = position % shape.pageTokens;
        const std::uint32_t count = std::min(shape.pageTokens - slot, positions.end - position);
        runner_->readPage(*sequence.pages_[position / shape.pageTokens], layer, values, kvHead, slot,
                          std::span(stored).subspan((position - positions.begin) * shape.rowBytes(),
                                                    count * shape.rowBytes()));
        position += count;
    }
    return stored;
}

std::vector<float> Session::tapRows(const Sequence& sequence, TapId tap, Range positions,
                                    const Progress& progress) {
    if (positions.begin > positions.end || positions.end > sequence.size() ||
        infoOf(tap.tap).columns == Axis::Positions) {
        throw Error(fmt::format("{} cannot be read at position {}.", nameOf(tap), positions.end - 1));
    }
    runner_->chooseScoredTap(tap);
    std::vector<float> values;
    for (std::uint32_t first = positions.begin; first < positions.end;) {
        const std::uint32_t rows = std::min(positions.end - first, runner_->rowsAtOnce(PassRole::Scoring));
        // A new fork each time, because a pass that stops early leaves the later layers' rows unwritten.
        Sequence fork = sequence;
        fork.rewind(first);
        extend(fork, PassRole::Scoring, std::span(sequence.tokens()).subspan(first, rows), progress);
        const std::vector<float> piece = runner_->scoredRows(rows);
        values.insert(values.end(), piece.begin(), piece.end());
        progress.report((first += rows) - positions.begin, positions.end - positions.begin);
    }
    return values;
}

void Session::checkPrompt(std::span<const TokenId> tokens) const {
    if (tokens.empty()) {
        throw Error("The input has no tokens.", "Give the model some text to read.");
    }
    check(tokens, tokens.size());
}

void Session::check(std::span<const TokenId> tokens, std::size_t length) const {
    if (length > context()) {
        throw Error(fmt::format("The context is full: the input has {} tokens, and it holds {}.",
                                formatCount(length), formatCount(context())),
                    "Enlarge the context (--context on the command line), or start anew with less text.");
    }
    const std::uint32_t vocab = model_->spec.vocab;
    if (const auto unknown = std::ranges::find_if(tokens, [&](TokenId id) { return id >= vocab; });
        unknown != tokens.end()) {
        throw Error(fmt::format("The model has no token {}.", *unknown),
                    fmt::format("Its ids run from 0 to {}.", vocab - 1));
    }
}

void Session::extend(Sequence& sequence, PassRole role, std::span<const TokenId> tokens,
                     const Progress& progress) {
    const std::uint32_t pageTokens = cache().pageTokens;
    sequence.pageTokens_ = pageTokens;
    std::vector<std::shared_ptr<Page>>& pages = sequence.pages_;
    try {
        std::vector<PassRow> rows;
        for (const TokenId token : tokens) {
            const auto position = static_cast<std::uint32_t>(sequence.size() + rows.size());
            if (position / pageTokens == pages.size()) {
                pages.push_back(runner_->newPage());
            } else if (pages.back().use_count() > 1) {
                std::shared_ptr<Page> own = runner_->newPage();
                runner_->copyPage(*pages.back(), *own);
                pages.back() = std::move(own);
            }
            rows.push_back({.token = token, .position = position, .ownPage = pages.back().get()});
        }
        runner_->run(role, sequence.edits_, rows, pages, progress.stop);
    } catch (...) {
        // Frees the pages that were added for these tokens.
        sequence.rewind(sequence.size());
        throw;
    }
    sequence.tokens_.insert(sequence.tokens_.end(), tokens.begin(), tokens.end());
}

} // namespace lamella
