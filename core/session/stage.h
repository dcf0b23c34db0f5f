#pragma once

#include "backend/backend.h"
#include "session/model.h"
#include "session/model_planner.h"
#include "session/operation_timing.h"

#include <functional>
#include <list>

namespace lamella {

/// Takes a row's number and its values, which last only as long as the call.
using RowVisitor = std::function<void(std::uint32_t row, std::span<const float> values)>;

/// A run of a model's layers on one device. It keeps the passes that ran last ready to run again, and the
/// device's memory large enough for every pass so far.
class Stage {
public:
    Stage(const Model& model, std::unique_ptr<Backend> backend, Range layers, const Workload& workload);

    void load(const Progress& progress) { backend_->load(plan_, planner_.weights(), progress); }

    Backend& backend() const { return *backend_; }
    const ModelPlanner& planner() const { return planner_; }
    Range layers() const { return layers_; }
    /// With no pages.
    const MemoryPlan& plan() const { return plan_; }

    /// While this is not null, each pass adds its operations to it.
    std::vector<OperationTiming>* timings = nullptr;

    /// Takes a replayed row's K and V, which so stay out of the cache.
    const Page& sparePage();

    /// If there is no room for the pass, it throws and the stage is as it was.
    void run(const PassRecipe& recipe, const PassLimits& limits, PassInput input,
             const std::stop_token& stop);

    /// Of the last pass.
    const Program& program() const { return *prepared_.front().program; }
    const PassLayout& layout() const { return prepared_.front().layout; }
    /// Its first `rows` rows of a tap that it captured.
    void visitCaptured(TapId tap, std::uint32_t rows, const RowVisitor& visit) const;

private:
    struct Prepared {
        PassRecipe recipe;
        std::shared_ptr<const Program> program;
        PassLayout layout;
        std::unique_ptr<Executable> executable;
    };

    /// Brings the pass to the front of `prepared_`.
    void prepare(const PassRecipe& recipe, const PassLimits& limits);
    void makeRoom(const PassLayout& layout, bool replays);

    std::unique_ptr<Backend> backend_;
    Range layers_;
    ModelPlanner planner_;
    Workload workload_;
    MemoryPlan plan_;
    /// Holds only sizes: the largest of each kind so far.
    PassLayout largest_;
    std::unique_ptr<Page> sparePage_;
    /// The latest first.
    std::list<Prepared> prepared_;
    /// A captured row that did not come from the device in one piece.
    mutable std::vector<float> pieced_;
};

} // namespace lamella
