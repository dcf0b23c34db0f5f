#pragma once

#include "session/session.h"
#include "session/stage.h"

#include <deque>

namespace lamella {

/// Runs each pass through a model's stages, as if they were one device. Its pages have a part on each.
class PassRunner {
public:
    PassRunner(const Model& model, const SessionOptions& options, const Progress& progress);

    /// The one that works out the logits.
    Backend& backend() const { return stages_.back().backend(); }
    /// The layers that run there.
    Range lastLayers() const { return stages_.back().layers(); }
    const CacheShape& cache() const { return cache_; }
    std::uint32_t context() const { return workload_.context; }
    MemoryReport memory() const;
    std::uint32_t rowsAtOnce(PassRole role) const;

    /// See Stage::timings.
    void timeInto(std::vector<OperationTiming>* timings);

    std::shared_ptr<Page> newPage();
    void copyPage(const Page& from, Page& to);
    /// One head's keys or values, as they are stored, from a slot on.
    void readPage(const Page& page, std::uint32_t layer, bool value, std::uint32_t kvHead, std::uint32_t slot,
                  std::span<std::byte> into);

    /// What a scoring pass captures from now on. It stops after that tap's layer.
    void chooseScoredTap(TapId tap) { require(workload_, {probing_.edits, probing_.inspectedLayers, tap}); }
    void run(PassRole role, const std::vector<Probe>& edits, std::span<const PassRow> rows, PageTable pages,
             const std::stop_token& stop);
    /// The scored tap of the last pass's first `rows` rows.
    std::vector<float> scoredRows(std::size_t rows) const;

    /// Runs one row with all the taps of `layers`, and its K and V kept out of the cache.
    Trace replay(const std::vector<Probe>& edits, Range layers, PassRow row, PageTable pages,
                 const std::stop_token& stop);

private:
    void require(const Workload& workload, const Probing& probing);
    void execute(PassRole role, const Workload& workload, std::span<const PassRow> rows, PageTable pages,
                 const std::stop_token& stop);
    std::size_t stageOf(std::uint32_t layer) const;

    const Model& model_;
    std::deque<Stage> stages_;
    CacheShape cache_;
    Probing probing_;
    /// With no pages: `pagesInUse_` counts those.
    Workload workload_;
    std::uint64_t pagesInUse_ = 0;
};

} // namespace lamella
