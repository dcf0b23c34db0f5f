#include "session/stage.h"

#include <algorithm>

namespace lamella {

Stage::Stage(const Model& model, std::unique_ptr<Backend> backend, Range layers, const Workload& workload)
    : model_(model), backend_(std::move(backend)), layers_(layers),
      planner_(model.spec, model.weights, backend_->traits(), {}, layers), workload_(workload),
      plan_(planner_.plan(workload)) {}

void Stage::require(const Workload& workload, const Probing& probing) {
    const bool sameProbes = probing == probing_;
    if (sameProbes && workload == workload_) {
        return;
    }
    ModelPlanner planner =
        sameProbes ? planner_
                   : ModelPlanner(model_.spec, model_.weights, backend_->traits(), probing, layers_);
    MemoryPlan plan = planner.plan(workload);
    try {
        backend_->provision(plan);
        if (plan.replayPageBytes > 0 && !replayPage_) {
            replayPage_ = backend_->allocatePage();
        }
    } catch (const Error&) {
        backend_->provision(plan_);
        throw;
    }
    if (plan.replayPageBytes == 0) {
        replayPage_.reset();
    }
    probing_ = probing;
    planner_ = std::move(planner);
    plan_ = std::move(plan);
    workload_ = workload;
}

void Stage::run(PassRole role, const Workload& workload, std::vector<PassRow> rows, PageTable pages,
                std::span<const float> supplied, const std::stop_token& stop) {
    Prepared& prepared = prepared_.at(static_cast<std::size_t>(role));
    const std::shared_ptr<const Program>& program = planner_.program(role, workload.kvType);
    if (prepared.program != program || prepared.layout.limits != planner_.limits(role, workload)) {
        PassLayout layout = planner_.layout(role, workload);
        std::unique_ptr<Executable> executable = backend_->prepare(program, layout);
        prepared = {program, std::move(layout), std::move(executable)};
    }
    for (PassRow& row : rows) {
        row.ownPage = role == PassRole::Replay ? replayPage_.get() : row.ownPage;
    }
    last_ = &prepared;
    std::vector<double> seconds(timings == nullptr ? 0 : program->operations.size());
    backend_->run(*prepared.executable, {rows, {&pages, 1}, supplied, seconds}, stop);
    for (std::size_t index = 0; index < seconds.size(); ++index) {
        timings->push_back(costOf(program->operations[index], *program, planner_.weights(), plan_.cache,
                                  {rows.front().position, rows.back().position + 1}));
        timings->back().seconds = seconds[index];
    }
}

std::vector<float> Stage::captured(TapId tap, std::size_t rows) const {
    const TensorId tensor = std::ranges::find(program().captures, tap, &Capture::at)->tensor;
    const std::uint32_t columns = program().tensors[tensor].columns;
    std::vector<float> values(rows * strideOf(columns));
    backend_->copyResults(layout().tensors[tensor].offset, values);
    for (std::size_t row = 1; columns != strideOf(columns) && row < rows; ++row) {
        std::copy_n(&values[row * strideOf(columns)], columns, &values[row * columns]);
    }
    values.resize(rows * columns);
    return values;
}

} // namespace lamella
