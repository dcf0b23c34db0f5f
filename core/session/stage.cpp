#include "session/stage.h"

#include <algorithm>

namespace lamella {

Stage::Stage(const Model& model, std::unique_ptr<Backend> backend, Range layers, const Workload& workload)
    : backend_(std::move(backend)), layers_(layers),
      planner_(model.spec, model.weights, backend_->traits(), layers), workload_(workload),
      plan_(planner_.plan(workload)) {}

const Page& Stage::sparePage() {
    if (!sparePage_) {
        std::unique_ptr<Page> page = backend_->allocatePage();
        makeRoom({}, true);
        sparePage_ = std::move(page);
    }
    return *sparePage_;
}

void Stage::run(const PassRecipe& recipe, const PassLimits& limits, PassInput input,
                const std::stop_token& stop) {
    prepare(recipe, limits);
    std::vector<double> seconds(timings == nullptr ? 0 : program().operations.size());
    input.seconds = seconds;
    backend_->run(*prepared_.front().executable, input, stop);

    // A batch is costed as if its rows followed each other.
    const auto rows = static_cast<std::uint32_t>(input.rows.size());
    const std::uint32_t end = std::max(input.rows.back().position + 1, rows);
    for (std::size_t index = 0; index < seconds.size(); ++index) {
        timings->push_back(costOf(program().operations[index], program(), planner_.weights(), plan_.cache,
                                  {end - rows, end}));
        timings->back().seconds = seconds[index];
    }
}

void Stage::visitCaptured(TapId tap, std::uint32_t rows, const RowVisitor& visit) const {
    const TensorId tensor = std::ranges::find(program().captures, tap, &Capture::at)->tensor;
    const std::uint32_t columns = program().tensors[tensor].columns;
    const std::size_t stride = strideOf(columns);
    std::span<const float> arrived;
    for (std::uint32_t row = 0; row < rows; ++row) {
        const std::uint64_t offset = layout().tensors[tensor].offset + row * stride * sizeof(float);
        arrived = arrived.size() >= stride + columns ? arrived.subspan(stride) : backend_->results(offset);
        if (arrived.size() < columns) {
            pieced_.resize(columns);
            backend_->copyResults(offset, pieced_);
            arrived = pieced_;
        }
        visit(row, arrived.first(columns));
    }
}

void Stage::prepare(const PassRecipe& recipe, const PassLimits& limits) {
    constexpr std::size_t mostPrepared = 16;
    const auto known = std::ranges::find_if(prepared_, [&](const Prepared& pass) {
        return pass.layout.limits == limits && pass.recipe == recipe;
    });
    if (known != prepared_.end()) {
        prepared_.splice(prepared_.begin(), prepared_, known);
        return;
    }
    const auto alike = std::ranges::find(prepared_, recipe, &Prepared::recipe);
    const std::shared_ptr<const Program> program =
        alike != prepared_.end() ? alike->program
                                 : std::make_shared<const Program>(planner_.record(recipe, workload_.kvType));
    const PassLayout layout = layOut(*program, limits, workload_.pageTokens, backend_->traits());
    if (layout.scratchBytes > largest_.scratchBytes || layout.resultBytes > largest_.resultBytes ||
        layout.inputBytes > largest_.inputBytes) {
        makeRoom(layout, sparePage_ != nullptr);
    }
    prepared_.push_front({recipe, program, layout, backend_->prepare(program, layout)});
    if (prepared_.size() > mostPrepared) {
        prepared_.pop_back();
    }
}

void Stage::makeRoom(const PassLayout& layout, bool replays) {
    const PassLayout largest{.inputBytes = std::max(largest_.inputBytes, layout.inputBytes),
                             .scratchBytes = std::max(largest_.scratchBytes, layout.scratchBytes),
                             .resultBytes = std::max(largest_.resultBytes, layout.resultBytes)};
    MemoryPlan plan = planner_.plan(workload_, largest, replays);
    try {
        backend_->provision(plan);
    } catch (const Error&) {
        backend_->provision(plan_);
        throw;
    }
    plan_ = std::move(plan);
    largest_ = largest;
}

} // namespace lamella
