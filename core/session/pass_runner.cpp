#include "session/pass_runner.h"

#include "base/arithmetic.h"
#include "base/units.h"

#include <algorithm>

namespace lamella {
namespace {

Workload emptyWorkload(const ModelSpec& spec, const SessionOptions& options) {
    const std::uint32_t context =
        options.context != 0 ? options.context : std::min(spec.trainedContext, maxContext);
    if (context == 0 || context > maxContext) {
        throw Error(fmt::format("The context must be from 1 to {} tokens.", formatCount(maxContext)));
    }
    const DType kvType = options.exact ? DType::F32 : options.kvType;
    return {.context = context, .kvType = kvType, .pageTokens = defaultPageTokens(context)};
}

std::uint32_t lengthOf(Axis axis, const ModelSpec& spec, std::uint32_t position) {
    switch (axis) {
    case Axis::None:
        return 1;
    case Axis::Hidden:
        return spec.hidden;
    case Axis::Heads:
        return spec.heads;
    case Axis::KvHeads:
        return spec.kvHeads;
    case Axis::HeadDim:
        return spec.headDim;
    case Axis::Positions:
        return position + 1;
    case Axis::Ffn:
        return spec.ffn;
    case Axis::Vocab:
        break;
    }
    return spec.vocab;
}

} // namespace

PassRunner::PassRunner(const Model& model, const SessionOptions& options, const Progress& progress)
    : model_(model), backend_(openBackend({options.device, options.threads, options.exact})),
      planner_(model.spec, model.weights, backend_->traits()), workload_(emptyWorkload(model.spec, options)),
      plan_(planner_.plan(workload_)) {
    const DeviceInfo& device = backend_->device();
    // An integrated GPU can borrow more than it reports.
    if (device.kind != DeviceKind::Integrated && plan_.totalBytes() > device.memoryBytes) {
        throw Error(fmt::format("{} needs {}, but {} has {}.", model.name, formatBytes(plan_.totalBytes()),
                                device.name, formatBytes(device.memoryBytes)),
                    "Choose a smaller model or another device.");
    }
    backend_->load(plan_, model.weights, progress);
}

MemoryReport PassRunner::memory() const {
    MemoryReport report{plan_, backend_->counters().allocatedBytes};
    report.plan.pages = pagesInUse_;
    return report;
}

std::shared_ptr<Page> PassRunner::newPage() {
    Page* page = backend_->allocatePage().release();
    ++pagesInUse_;
    return {page, [this](const Page* unused) {
                delete unused;
                --pagesInUse_;
            }};
}

void PassRunner::run(PassRole role, const std::vector<Probe>& edits, std::span<const PassRow> rows,
                     PageTable pages, const std::stop_token& stop) {
    Workload workload = workload_;
    workload.scoring = workload.scoring || role == PassRole::Scoring;
    require(workload, edits, inspectedLayers_);
    execute(role, workload, rows, pages, stop);
}

Trace PassRunner::replay(const std::vector<Probe>& edits, Range layers, PassRow row, PageTable pages,
                         const std::stop_token& stop) {
    // The memory only grows, but an early token is laid out, and read back, at its own size.
    Workload own = workload_;
    own.inspectedPositions = roundUp(row.position + 1, own.pageTokens);
    require(own.inspectedPositions > workload_.inspectedPositions ? own : workload_, edits, layers);
    row.ownPage = replayPage_.get();
    const PassLayout& layout = execute(PassRole::Replay, own, {&row, 1}, pages, stop);

    const std::size_t count = layout.resultBytes / sizeof(float);
    // Not a vector, which would write every value twice.
    const std::shared_ptr<float[]> values(new float[count]);
    backend_->copyResults(0, {values.get(), count});
    Trace trace{.position = row.position, .token = row.token, .storage = values};
    for (const Capture& capture : planner_.program(PassRole::Replay, own.kvType)->captures) {
        const TapInfo& info = infoOf(capture.at.tap);
        const std::uint32_t rows = lengthOf(info.rows, model_.spec, row.position);
        const std::uint32_t columns = lengthOf(info.columns, model_.spec, row.position);
        const float* first = values.get() + layout.tensors[capture.tensor].offset / sizeof(float);
        trace.taps[capture.at] = {{first, std::size_t{rows} * columns}, rows, columns};
    }
    return trace;
}

void PassRunner::require(const Workload& workload, const std::vector<Probe>& edits, Range layers) {
    const bool sameProbes = edits == edits_ && layers == inspectedLayers_;
    if (sameProbes && workload == workload_) {
        return;
    }
    ModelPlanner planner =
        sameProbes ? planner_ : ModelPlanner(model_.spec, model_.weights, backend_->traits(), edits, layers);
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
    if (!sameProbes) {
        prepared_ = {};
        edits_ = edits;
        inspectedLayers_ = layers;
    }
    planner_ = std::move(planner);
    plan_ = std::move(plan);
    workload_ = workload;
}

const PassLayout& PassRunner::execute(PassRole role, const Workload& workload, std::span<const PassRow> rows,
                                      PageTable pages, const std::stop_token& stop) {
    Prepared& prepared = prepared_.at(static_cast<std::size_t>(role));
    if (!prepared.executable || prepared.layout.limits != planner_.limits(role, workload)) {
        prepared.layout = planner_.layout(role, workload);
        prepared.executable = backend_->prepare(planner_.program(role, workload.kvType), prepared.layout);
    }
    backend_->run(*prepared.executable, {.rows = rows, .sequences = {&pages, 1}}, stop);
    return prepared.layout;
}

} // namespace lamella
