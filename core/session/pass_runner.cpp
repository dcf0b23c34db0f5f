#include "session/pass_runner.h"

#include "base/arithmetic.h"
#include "session/placement.h"

#include <algorithm>
#include <utility>

namespace lamella {
namespace {

struct SpreadPage final : Page {
    /// By stage.
    std::vector<std::shared_ptr<Page>> parts;
};

const std::shared_ptr<Page>& partOf(const Page& page, std::size_t stage) {
    return static_cast<const SpreadPage&>(page).parts[stage];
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
    : model_(model) {
    std::unique_ptr<Backend> chosen = openBackend({options.device, options.threads, options.exact});
    const DeviceInfo device = chosen->device();
    SessionOptions resolved = options;
    resolved.device = device.id;
    const Placement placement = place(model.spec, model.weights, resolved, {device, processorDevice()});
    workload_ = {.context = placement.context,
                 .kvType = options.cacheType(),
                 .pageTokens = defaultPageTokens(placement.context)};

    std::uint64_t total = 0;
    for (const PlacedPart& part : placement.parts) {
        stages_.emplace_back(model,
                             part.device.id == device.id
                                 ? std::exchange(chosen, nullptr)
                                 : openBackend({"cpu", options.threads, options.exact}),
                             part.layers, workload_);
        total += stages_.back().plan().weightBytes;
    }
    for (std::uint64_t before = 0; Stage & stage : stages_) {
        stage.load({[&](std::uint64_t done, std::uint64_t) { progress.report(before + done, total); },
                    progress.stop});
        before += stage.plan().weightBytes;
    }
    cache_ = stages_.front().plan().cache;
    cache_.layers = model.spec.layers;
}

MemoryReport PassRunner::memory() const {
    MemoryReport report;
    for (const Stage& stage : stages_) {
        const Backend& own = stage.backend();
        DeviceMemory part{own.device(), stage.layers(), stage.plan(), own.counters().allocatedBytes,
                          own.reportedBytes()};
        part.plan.pages = pagesInUse_;
        report.allocatedBytes += part.allocatedBytes;
        report.plan = report.parts.empty() ? part.plan : joined(report.plan, part.plan);
        report.parts.push_back(std::move(part));
    }
    return report;
}

std::uint32_t PassRunner::rowsAtOnce(PassRole role) const {
    return std::min(stages_.front().planner().limits(role, workload_).rows,
                    stages_.back().planner().limits(role, workload_).rows);
}

void PassRunner::timeInto(std::vector<OperationTiming>* timings) {
    for (Stage& stage : stages_) {
        stage.timings = timings;
    }
}

std::shared_ptr<Page> PassRunner::newPage() {
    auto page = std::make_unique<SpreadPage>();
    for (const Stage& stage : stages_) {
        page->parts.emplace_back(stage.backend().allocatePage());
    }
    ++pagesInUse_;
    return {page.release(), [this](const Page* unused) {
                delete unused;
                --pagesInUse_;
            }};
}

void PassRunner::copyPage(const Page& from, Page& to) {
    for (std::size_t stage = 0; stage < stages_.size(); ++stage) {
        stages_[stage].backend().copyPage(*partOf(from, stage), *partOf(to, stage));
    }
}

void PassRunner::readPage(const Page& page, std::uint32_t layer, bool value, std::uint32_t kvHead,
                          std::uint32_t slot, std::span<std::byte> into) {
    const Stage& stage = stages_[stageOf(layer)];
    stage.backend().readPage(*partOf(page, stageOf(layer)),
                             stage.plan().cache.rowOffset(layer, value, kvHead, slot), into);
}

void PassRunner::run(PassRole role, const std::vector<Probe>& edits, std::span<const PassRow> rows,
                     PageTable pages, const std::stop_token& stop) {
    Workload workload = workload_;
    workload.scoring = workload.scoring || role == PassRole::Scoring;
    require(workload, {edits, probing_.inspectedLayers, probing_.scored});
    execute(role, workload, rows, pages, stop);
}

std::vector<float> PassRunner::scoredRows(std::size_t rows) const {
    return stages_[stageOf(layerAfter(probing_.scored, model_.spec) - 1)].captured(probing_.scored, rows);
}

Trace PassRunner::replay(const std::vector<Probe>& edits, Range layers, PassRow row, PageTable pages,
                         const std::stop_token& stop) {
    // The memory only grows, but an early token is laid out, and read back, at its own size.
    Workload own = workload_;
    own.inspectedPositions = roundUp(row.position + 1, own.pageTokens);
    require(own.inspectedPositions > workload_.inspectedPositions ? own : workload_,
            {edits, layers, probing_.scored});
    execute(PassRole::Replay, own, {&row, 1}, pages, stop);

    std::size_t count = 0;
    for (const Stage& stage : stages_) {
        count += stage.layout().resultBytes / sizeof(float);
    }
    // Not a vector, which would write every value twice.
    const std::shared_ptr<float[]> values(new float[count]);
    Trace trace{.position = row.position, .token = row.token, .storage = values};
    float* results = values.get();
    for (const Stage& stage : stages_) {
        const PassLayout& layout = stage.layout();
        stage.backend().copyResults(0, {results, layout.resultBytes / sizeof(float)});
        for (const Capture& capture : stage.program().captures) {
            const TapInfo& info = infoOf(capture.at.tap);
            const std::uint32_t rows = lengthOf(info.rows, model_.spec, row.position);
            const std::uint32_t columns = lengthOf(info.columns, model_.spec, row.position);
            const float* first = results + layout.tensors[capture.tensor].offset / sizeof(float);
            // The residual that a stage hands on is captured whether or not it was asked for.
            if (!info.inBlock || layers.contains(capture.at.layer)) {
                trace.taps[capture.at] = {{first, std::size_t{rows} * columns}, rows, columns};
            }
        }
        results += layout.resultBytes / sizeof(float);
    }
    return trace;
}

void PassRunner::require(const Workload& workload, const Probing& probing) {
    for (Stage& stage : stages_) {
        stage.require(workload, probing);
    }
    probing_ = probing;
    workload_ = workload;
}

void PassRunner::execute(PassRole role, const Workload& workload, std::span<const PassRow> rows,
                         PageTable pages, const std::stop_token& stop) {
    const std::size_t last = stageOf(
        (role == PassRole::Scoring ? layerAfter(probing_.scored, model_.spec) : model_.spec.layers) - 1);
    std::vector<float> residual;
    for (std::size_t index = 0; index <= last; ++index) {
        std::vector<std::shared_ptr<Page>> table;
        table.reserve(pages.size());
        for (const std::shared_ptr<Page>& page : pages) {
            table.push_back(partOf(*page, index));
        }
        std::vector<PassRow> ownRows(rows.begin(), rows.end());
        for (PassRow& row : ownRows) {
            row.ownPage = row.ownPage == nullptr ? nullptr : partOf(*row.ownPage, index).get();
        }
        Stage& stage = stages_[index];
        stage.run(role, workload, std::move(ownRows), table, residual, stop);
        if (index < last) {
            residual = stage.captured({Tap::ResidualOut, stage.layers().end - 1}, rows.size());
        }
    }
}

std::size_t PassRunner::stageOf(std::uint32_t layer) const {
    return std::ranges::find_if(stages_, [&](const Stage& stage) { return stage.layers().contains(layer); }) -
           stages_.begin();
}

} // namespace lamella
