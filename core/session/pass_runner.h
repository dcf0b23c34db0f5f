#pragma once

#include "session/page_store.h"
#include "session/session.h"
#include "session/stage.h"

#include <deque>

namespace lamella {

/// A pass, less its tokens.
struct PassRequest {
    PassRecipe recipe;
    /// The runner fills in the context.
    PassLimits limits;
    /// The residual of each row, for a recipe that begins past the first layer.
    std::span<const float> supplied;
    std::stop_token stop;
    Lookahead lookahead;
};

/// A pass that captures `taps` under `edits`.
PassRecipe capturing(PassKind kind, std::span<const TapId> taps, std::vector<Probe> edits, Range layers = {});

/// Tokens to run at the end of a sequence.
struct Extension {
    Sequence* sequence = nullptr;
    std::span<const TokenId> tokens;
};

/// Up to `most` of the tokens that follow those in `sequence`.
inline Extension nextOf(Sequence& sequence, std::span<const TokenId> tokens, std::size_t most) {
    return {&sequence, tokens.subspan(sequence.size(), std::min(most, tokens.size() - sequence.size()))};
}

/// Runs each pass through a model's stages, as if they were one device. Its pages have a part on each.
class PassRunner {
public:
    PassRunner(const Model& model, const SessionOptions& options, const Progress& progress);

    const ModelSpec& spec() const { return model_.spec; }
    /// The one that works out the logits.
    Backend& backend() const { return stages_.back().backend(); }
    /// The layers that run there.
    Range lastLayers() const { return stages_.back().layers(); }
    const CacheShape& cache() const { return cache_; }
    std::uint32_t context() const { return workload_.context; }
    MemoryReport memory() const;
    std::uint32_t prefillRows() const;

    /// See Stage::timings.
    void timeInto(std::vector<OperationTiming>* timings);

    /// Until the result is destroyed, a freed page waits to be used again.
    std::shared_ptr<void> reusePages() { return pages_.keepFreed(); }
    /// One head's keys or values, as they are stored, from a position to at most its page's end.
    void readCache(const Sequence& sequence, std::uint32_t layer, bool value, std::uint32_t kvHead,
                   std::uint32_t position, std::span<std::byte> into);

    /// Runs all the tokens in one pass, and appends them to their sequences. If it throws, those are as they
    /// were. A sequence has the new K and V of the request's layers only.
    void extend(const PassRequest& request, std::span<const Extension> extensions);
    /// Runs one token against `sequence`, with its K and V kept out of the cache.
    void replay(const PassRequest& request, const Sequence& sequence, TokenId token, std::uint32_t position);
    /// Takes each row of `residuals`, at `position`, through the final norm and the unembedding.
    void unembed(PassKind kind, std::span<const float> residuals, const std::vector<Probe>& edits,
                 std::uint32_t position, const std::stop_token& stop);

    /// Each row of a tap that the last pass captured in its last stage.
    void visitCaptured(TapId tap, const RowVisitor& visit) const;
    /// Adds those rows to the end of `values`.
    void appendCaptured(TapId tap, std::vector<float>& values) const;
    /// Copies of all that `recipe`, which ran last, captured for each row.
    std::vector<Trace> traces(const PassRecipe& recipe) const;

private:
    /// With `isReplay`, each stage's spare page takes the rows' K and V.
    void execute(const PassRequest& request, std::vector<PassRow> rows, std::span<const PageTable> tables,
                 bool isReplay = false);
    /// For a layer past the last, the last stage.
    std::uint32_t stageOf(std::uint32_t layer) const;

    const Model& model_;
    std::deque<Stage> stages_;
    PageStore pages_{stages_};
    CacheShape cache_;
    /// With no pages: `pages_` counts those.
    Workload workload_;
    /// The stages and the rows of the last pass.
    Range ran_;
    std::vector<PassRow> rows_;
};

} // namespace lamella
