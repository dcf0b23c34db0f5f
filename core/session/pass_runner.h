#pragma once

#include "backend/backend.h"
#include "session/model_planner.h"
#include "session/session.h"

namespace lamella {

/// Keeps a back end's memory and prepared passes in step with what a Session asks for.
class PassRunner {
public:
    PassRunner(const Model& model, const SessionOptions& options, const Progress& progress);

    Backend& backend() const { return *backend_; }
    const CacheShape& cache() const { return plan_.cache; }
    std::uint32_t context() const { return workload_.context; }
    MemoryReport memory() const;
    std::uint32_t rowsAtOnce(PassRole role) const { return planner_.limits(role, workload_).rows; }

    std::shared_ptr<Page> newPage();

    void run(PassRole role, const std::vector<Probe>& edits, std::span<const PassRow> rows, PageTable pages,
             const std::stop_token& stop);
    /// Runs one row with all the taps of `layers`, and its K and V kept out of the cache.
    Trace replay(const std::vector<Probe>& edits, Range layers, PassRow row, PageTable pages,
                 const std::stop_token& stop);

private:
    struct Prepared {
        PassLayout layout;
        std::unique_ptr<Executable> executable;
    };

    void require(const Workload& workload, const std::vector<Probe>& edits, Range layers);
    const PassLayout& execute(PassRole role, const Workload& workload, std::span<const PassRow> rows,
                              PageTable pages, const std::stop_token& stop);

    const Model& model_;
    std::unique_ptr<Backend> backend_;
    std::vector<Probe> edits_;
    Range inspectedLayers_;
    ModelPlanner planner_;
    /// With no pages: `pagesInUse_` counts those.
    Workload workload_;
    MemoryPlan plan_;
    std::uint64_t pagesInUse_ = 0;
    std::unique_ptr<Page> replayPage_;
    std::array<Prepared, passRoleCount> prepared_;
};

} // namespace lamella
