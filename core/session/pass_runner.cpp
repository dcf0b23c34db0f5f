#include "session/pass_runner.h"

#include "base/platform.h"
#include "llama/forward.h"
#include "session/placement.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace lamella {
namespace {

/// Not a vector, which would write every value twice.
std::shared_ptr<float[]> roomFor(std::size_t values) {
    // The allocator reuses smaller blocks. A larger one is new each time, and fills five times as fast in
    // huge pages.
    constexpr std::size_t mostReusedBytes = 32U << 20U;
    if (values * sizeof(float) < mostReusedBytes) {
        return std::shared_ptr<float[]>(new float[values]);
    }
    const auto memory = std::make_shared<HostMemory>(values * sizeof(float));
    return {memory, reinterpret_cast<float*>(memory->data())};
}

} // namespace

PassRecipe capturing(PassKind kind, std::span<const TapId> taps, std::vector<Probe> edits, Range layers) {
    for (const TapId tap : taps) {
        edits.push_back({.at = tap});
    }
    return {kind, layers, std::move(edits)};
}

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
        part.plan.pages = pages_.count();
        report.allocatedBytes += part.allocatedBytes;
        report.plan = report.parts.empty() ? part.plan : joined(report.plan, part.plan);
        report.parts.push_back(std::move(part));
    }
    return report;
}

std::uint32_t PassRunner::prefillRows() const {
    return std::min(stages_.front().planner().limits(PassRole::Prefill, workload_).rows,
                    stages_.back().planner().limits(PassRole::Prefill, workload_).rows);
}

void PassRunner::timeInto(std::vector<OperationTiming>* timings) {
    for (Stage& stage : stages_) {
        stage.timings = timings;
    }
}

void PassRunner::readCache(const Sequence& sequence, std::uint32_t layer, bool value, std::uint32_t kvHead,
                           std::uint32_t position, std::span<std::byte> into) {
    const Stage& stage = stages_[stageOf(layer)];
    stage.backend().readPage(
        *PageStore::partOf(*sequence.pages_[position / cache_.pageTokens], stageOf(layer)),
        stage.plan().cache.rowOffset(layer, value, kvHead, position % cache_.pageTokens), into);
}

void PassRunner::extend(const PassRequest& request, std::span<const Extension> extensions) {
    try {
        std::vector<PassRow> rows;
        std::vector<PageTable> tables;
        for (const Extension& extension : extensions) {
            extension.sequence->pageTokens_ = cache_.pageTokens;
            std::vector<std::shared_ptr<Page>>& pages = extension.sequence->pages_;
            for (std::uint32_t position = extension.sequence->size();
                 const TokenId token : extension.tokens) {
                if (position / cache_.pageTokens == pages.size()) {
                    pages.push_back(pages_.newPage());
                } else if (pages.back().use_count() > 1) {
                    pages.back() = pages_.copyOf(*pages.back());
                }
                rows.push_back(
                    {token, position++, static_cast<std::uint32_t>(tables.size()), pages.back().get()});
            }
            tables.emplace_back(pages);
        }
        execute(request, std::move(rows), tables);
    } catch (...) {
        // Frees the pages that were added for these tokens.
        for (const Extension& extension : extensions) {
            extension.sequence->rewind(extension.sequence->size());
        }
        throw;
    }
    for (const Extension& extension : extensions) {
        Tokens& held = extension.sequence->tokens_;
        held.insert(held.end(), extension.tokens.begin(), extension.tokens.end());
    }
}

void PassRunner::replay(const PassRequest& request, const Sequence& sequence, TokenId token,
                        std::uint32_t position) {
    const PageTable table = sequence.pages_;
    execute(request, {{.token = token, .position = position}}, {&table, 1}, true);
}

void PassRunner::unembed(PassKind kind, std::span<const float> residuals, const std::vector<Probe>& edits,
                         std::uint32_t position, const std::stop_token& stop) {
    const auto rows = static_cast<std::uint32_t>(residuals.size() / spec().hidden);
    execute(
        {capturing(kind, {{{Tap::Logits}}}, edits, {spec().layers}), {std::bit_ceil(rows)}, residuals, stop},
        std::vector<PassRow>(rows, {.position = position}), {});
}

void PassRunner::visitCaptured(TapId tap, const RowVisitor& visit) const {
    stages_[ran_.end - 1].visitCaptured(tap, rows_.size(), visit);
}

void PassRunner::appendCaptured(TapId tap, std::vector<float>& values) const {
    visitCaptured(tap, [&](std::uint32_t, std::span<const float> row) {
        values.insert(values.end(), row.begin(), row.end());
    });
}

std::vector<Trace> PassRunner::traces(const PassRecipe& recipe) const {
    std::size_t count = 0;
    for (std::uint32_t index = ran_.begin; index < ran_.end; ++index) {
        count += stages_[index].layout().resultBytes / sizeof(float);
    }
    const std::shared_ptr<float[]> values = roomFor(count);
    std::vector<Trace> traces;
    traces.reserve(rows_.size());
    for (const PassRow& row : rows_) {
        traces.push_back({.position = row.position, .token = row.token, .storage = values});
    }
    float* results = values.get();
    for (std::uint32_t index = ran_.begin; index < ran_.end; ++index) {
        const Stage& stage = stages_[index];
        const PassLayout& layout = stage.layout();
        stage.backend().copyResults(0, {results, layout.resultBytes / sizeof(float)});
        // The residual that a stage hands on is captured whether or not it was asked for.
        const Probe handedOn{.at = {Tap::ResidualOut, stage.layers().end - 1}};
        for (const Capture& capture : stage.program().captures) {
            if (capture.at == handedOn.at && std::ranges::count(recipe.probes, handedOn) == 0) {
                continue;
            }
            const TensorShape& shape = stage.program().tensors[capture.tensor];
            const std::size_t stride = shape.perPosition
                                           ? std::size_t{shape.columns} * layout.limits.capturedPositions
                                           : strideOf(shape.columns);
            const float* first = results + layout.tensors[capture.tensor].offset / sizeof(float);
            for (std::size_t row = 0; row < traces.size(); ++row) {
                const TapShape tap = shapeOf(capture.at.tap, spec(), traces[row].position);
                traces[row].taps[capture.at] = {{first + row * stride, tap.size()}, tap.rows, tap.columns};
            }
        }
        results += layout.resultBytes / sizeof(float);
    }
    return traces;
}

void PassRunner::execute(const PassRequest& request, std::vector<PassRow> rows,
                         std::span<const PageTable> tables, bool isReplay) {
    const Range layers = request.recipe.layers;
    PassLimits limits = request.limits;
    limits.context = context();
    rows_ = std::move(rows);
    std::vector<float> residual;
    for (std::uint32_t index = stageOf(layers.begin), first = index; index <= stageOf(layers.end - 1);
         ++index) {
        Stage& stage = stages_[index];
        if (index > first) {
            residual.clear();
            appendCaptured({Tap::ResidualOut, stage.layers().begin - 1}, residual);
        }
        std::vector<std::vector<std::shared_ptr<Page>>> parts(tables.size());
        for (std::size_t table = 0; table < tables.size(); ++table) {
            parts[table].reserve(tables[table].size());
            for (const std::shared_ptr<Page>& page : tables[table]) {
                parts[table].push_back(PageStore::partOf(*page, index));
            }
        }
        const std::vector<PageTable> ownTables(parts.begin(), parts.end());
        std::vector<PassRow> ownRows = rows_;
        for (PassRow& row : ownRows) {
            row.ownPage = isReplay                 ? &stage.sparePage()
                          : row.ownPage != nullptr ? PageStore::partOf(*row.ownPage, index).get()
                                                   : nullptr;
        }
        stage.run(request.recipe, limits,
                  {ownRows, ownTables, index > first ? residual : request.supplied, {}, request.lookahead},
                  request.stop);
        ran_ = {first, index + 1};
    }
}

std::uint32_t PassRunner::stageOf(std::uint32_t layer) const {
    return std::find_if(stages_.begin(), stages_.end() - 1,
                        [&](const Stage& stage) { return stage.layers().contains(layer); }) -
           stages_.begin();
}

} // namespace lamella
