#pragma once

#include "backend/device.h"
#include "backend/lookahead.h"
#include "base/progress.h"
#include "plan/memory_plan.h"
#include "session/model.h"
#include "session/sequence.h"
#include "session/session_options.h"
#include "session/trace.h"

#include <functional>
#include <memory>
#include <span>
#include <string>

namespace lamella {

struct BackendCounters;
struct OperationTiming;
class PassRunner;

struct DeviceMemory {
    DeviceInfo device;
    Range layers;
    /// For the pages in use now.
    MemoryPlan plan;
    /// Counted at the allocation calls, apart from the plan.
    std::uint64_t allocatedBytes = 0;
    /// What the driver, or for the processor the system, says that this process holds.
    std::optional<std::uint64_t> reportedBytes;
};

struct MemoryReport {
    /// The totals of `parts`.
    MemoryPlan plan;
    std::uint64_t allocatedBytes = 0;
    /// One for each device, in the order of their layers.
    std::vector<DeviceMemory> parts;
};

/// A model on a device, or split between two. One thread owns it. Cancelled or failed work leaves every
/// sequence valid.
class Session {
public:
    /// The most sequences that share a pass.
    static constexpr std::uint32_t batchRows = 16;

    /// Progress is in bytes of weights.
    Session(std::shared_ptr<const Model> model, const SessionOptions& options, const Progress& progress = {});
    ~Session();

    const Model& model() const;
    /// For a split model, these two and `counters` are the GPU's.
    const DeviceInfo& device() const;
    const DeviceTraits& traits() const;
    std::uint32_t gpuLayers() const;
    const CacheShape& cache() const;
    std::uint32_t context() const;
    MemoryReport memory() const;
    BackendCounters counters() const;

    /// The operations of every pass that `work` runs, in order, each timed on its device.
    std::vector<OperationTiming> timed(const std::function<void()>& work);

    /// Throws the Error that `predict` would for an empty or overlong input, or an unknown token.
    void checkPrompt(std::span<const TokenId> tokens) const;

    /// Makes `sequence` hold exactly `tokens`, evaluating only those after the common prefix. Progress is in
    /// tokens.
    void prefill(Sequence& sequence, std::span<const TokenId> tokens, const Progress& progress = {});

    /// Appends one token, and returns the logits for the next. They are valid until the next call.
    std::span<const float> decode(Sequence& sequence, TokenId token, const Progress& progress = {},
                                  const Lookahead& lookahead = {});

    /// The logits last only as long as the call, which must not use the Session.
    using LogitsVisitor = std::function<void(std::uint32_t index, std::span<const float> logits)>;

    /// Appends a token to each of several sequences, reading the weights once for `batchRows` of them. Each
    /// gets the very logits that it would get alone. The visitor's index is the sequence's.
    void decode(std::span<Sequence* const> sequences, std::span<const TokenId> tokens,
                const LogitsVisitor& visit, const Progress& progress = {});

    /// Makes `sequence` hold `tokens`, and returns the logits for the next. The last token runs as decode.
    /// For `draws`, see Lookahead.
    std::span<const float> predict(Sequence& sequence, std::span<const TokenId> tokens,
                                   const Progress& progress = {}, std::span<const Draw> draws = {});

    /// Evaluates `tokens` from position `from`, and passes on the logits at each position without keeping
    /// them. The visitor's index is the position.
    void visitLogits(Sequence& sequence, std::span<const TokenId> tokens, const LogitsVisitor& visit,
                     const Progress& progress = {}, std::uint32_t from = 0);

    /// The logits after the last of `tokens`, with each variant's edits added to those of `sequence`. A
    /// variant runs from its first edited layer and position only, and short ones share passes. They are
    /// visited by rising layer, and progress is in variants. Prefills what `sequence` lacks.
    void visitVariants(Sequence& sequence, std::span<const TokenId> tokens,
                       std::span<const std::vector<Probe>> variants, const LogitsVisitor& visit,
                       const Progress& progress = {});

    /// Takes rows of the model's hidden size through the final norm and the unembedding, with no edits. The
    /// visitor's index is the row's, and its logits need not be finite. Progress is in rows.
    void unembed(std::span<const float> residuals, const LogitsVisitor& visit, const Progress& progress = {});

    /// Replays `tokens[position]` against the cache, with every tap of `layers` and those outside the blocks.
    /// Prefills the tokens before it if `sequence` lacks them; otherwise the cache is left as it was.
    Trace inspect(Sequence& sequence, std::span<const TokenId> tokens, std::uint32_t position,
                  Range layers = {}, const Progress& progress = {});

    /// One head's key (after RoPE) and value, as the cache holds them.
    struct CacheRow {
        std::vector<float> key;
        std::vector<float> value;
        std::vector<std::byte> storedKey;
        std::vector<std::byte> storedValue;
    };
    CacheRow cacheRow(const Sequence& sequence, std::uint32_t layer, std::uint32_t kvHead,
                      std::uint32_t position);
    /// One head's keys or values at some positions, one after another.
    std::vector<float> cacheRows(const Sequence& sequence, std::uint32_t layer, std::uint32_t kvHead,
                                 bool values, Range positions);

    /// A trace of `taps` for each of `positions` in turn, from prefill's kernels, which run as far as the
    /// deepest tap. Prefills the tokens before those if `sequence` lacks them; otherwise the cache is left as
    /// it was. The visitor may use the Session, and keep the trace.
    void visitTaps(Sequence& sequence, std::span<const TokenId> tokens, std::span<const TapId> taps,
                   Range positions, const std::function<void(const Trace&)>& visit,
                   const Progress& progress = {});

    /// One tap at some positions that `sequence` holds, one after another.
    std::vector<float> tapRows(const Sequence& sequence, TapId tap, Range positions,
                               const Progress& progress = {});

private:
    std::vector<std::byte> storedRows(const Sequence& sequence, std::uint32_t layer, std::uint32_t kvHead,
                                      bool values, Range positions);
    void check(std::span<const TokenId> tokens, std::size_t length) const;
    /// Checks the tokens up to `positions.end`, and prefills those before `positions` unless they are held.
    void reach(Sequence& sequence, std::span<const TokenId> tokens, Range positions,
               const Progress& progress);
    /// `prefill`, for tokens that have passed `check`.
    void prefillChecked(Sequence& sequence, std::span<const TokenId> tokens, const Progress& progress);
    /// Reads the weights once for a few tokens, with the results of decoding each in turn.
    std::span<const float> decodeAtOnce(Sequence& sequence, std::span<const TokenId> tokens,
                                        const Progress& progress);
    /// Passes on the last pass's logits, numbered from `first`, once they are known to be finite.
    void passOnLogits(std::uint32_t first, const LogitsVisitor& visit) const;

    std::shared_ptr<const Model> model_;
    std::unique_ptr<PassRunner> runner_;
};

} // namespace lamella
