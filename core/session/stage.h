#pragma once

#include "backend/backend.h"
#include "session/model.h"
#include "session/model_planner.h"
#include "session/operation_timing.h"

namespace lamella {

/// A run of a model's layers on one device. It keeps the device's memory and prepared passes in step with
/// what is asked of them.
class Stage {
public:
    Stage(const Model& model, std::unique_ptr<Backend> backend, Range layers, const Workload& workload);

    void load(const Progress& progress) { backend_->load(plan_, planner_.weights(), progress); }

    Backend& backend() const { return *backend_; }
    const ModelPlanner& planner() const { return planner_; }
    Range layers() const { return layers_; }
    /// With no pages.
    const MemoryPlan& plan() const { return plan_; }

    /// If it throws, the stage is as it was.
    void require(const Workload& workload, const Probing& probing);

    /// While this is not null, each pass adds its operations to it.
    std::vector<OperationTiming>* timings = nullptr;

    /// For a replay, the rows' own page is the stage's spare one.
    void run(PassRole role, const Workload& workload, std::vector<PassRow> rows, PageTable pages,
             std::span<const float> supplied, const std::stop_token& stop);

    /// Of the last pass.
    const Program& program() const { return *last_->program; }
    const PassLayout& layout() const { return last_->layout; }
    /// Its first `rows` rows of a tap that it captured, with no padding.
    std::vector<float> captured(TapId tap, std::size_t rows) const;

private:
    struct Prepared {
        std::shared_ptr<const Program> program;
        PassLayout layout;
        std::unique_ptr<Executable> executable;
    };

    const Model& model_;
    std::unique_ptr<Backend> backend_;
    Range layers_;
    Probing probing_;
    ModelPlanner planner_;
    Workload workload_;
    MemoryPlan plan_;
    std::unique_ptr<Page> replayPage_;
    std::array<Prepared, passRoleCount> prepared_;
    const Prepared* last_ = nullptr;
};

} // namespace lamella
