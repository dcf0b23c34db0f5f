#include "analysis/memory/scenario_table.h"

#include "analysis/csv_table.h"
#include "base/wording.h"

#include <array>
#include <map>

namespace lamella {
namespace {

using TableRow = std::map<std::string_view, CsvCell>;

constexpr std::array tableColumns{
    "chart",        "scenario",     "context",         "chats",     "layers",           "kv_heads",
    "gpu",          "weight_bytes", "workspace_bytes", "kv_bytes",  "page_waste_bytes", "total_bytes",
    "usable_bytes", "fits",         "max_context",     "max_batch", "step_bytes",       "tokens_per_s",
    "estimate"};

class TableWriter {
public:
    const CsvTable& table() const { return table_; }

    void scenario(std::string_view chart, const MemoryAnswers& answers) {
        const GpuShare& share = answers.footprint.fullest();
        start(chart, answers).parts(share).total(share.totalBytes(), answers);
        set("max_context", answers.longestContext).set("max_batch", answers.mostChats);
        speed(answers.ownSharing()).end();
    }

    void charts(const MemoryOutlook& outlook) {
        for (const CurvePoint& point : outlook.curve) {
            start("context", outlook).set("context", point.context).parts(point.share);
            total(point.share.totalBytes(), outlook).end();
        }
        for (const DepthPoint& point : outlook.byLayers) {
            start("layers", outlook).set("layers", point.layers).set("kv_bytes", point.kvBytes).end();
        }
        for (const SharingChoice& choice : outlook.sharing) {
            start("kv_heads", outlook).set("kv_heads", choice.kvHeads).set("kv_bytes", choice.kvBytes);
            speed(choice).end();
        }
        for (const auto& row : outlook.fitMap) {
            for (const FitCell& cell : row) {
                start("fit_map", outlook).set("context", cell.context).set("chats", cell.chats);
                total(cell.totalBytes, outlook).end();
            }
        }
        for (std::size_t index = 0; index < outlook.gpus.size(); ++index) {
            const GpuHolding& gpu = outlook.gpus[index];
            start("gpus", outlook).set("gpu", index).set("layers", gpu.layers.end - gpu.layers.begin);
            set("kv_heads", gpu.kvHeads).parts(gpu.share).total(gpu.share.totalBytes(), outlook).end();
        }
    }

private:
    TableWriter& set(std::string_view column, const CsvCell& value) {
        row_[column] = value;
        return *this;
    }

    TableWriter& start(std::string_view chart, const MemoryAnswers& answers) {
        const Core::InEnglish english;
        const Scenario& scenario = answers.scenario;
        row_.clear();
        set("chart", CsvCell::bare(chart)).set("scenario", scenario.summary());
        set("context", scenario.load.context).set("chats", scenario.load.chats);
        set("layers", scenario.model.spec.layers).set("kv_heads", answers.ownSharing().kvHeads);
        return set("estimate", !answers.estimateReasons.empty());
    }

    TableWriter& parts(const GpuShare& share) {
        set("weight_bytes", share.weightBytes).set("workspace_bytes", share.workspaceBytes);
        return set("kv_bytes", share.kvBytes).set("page_waste_bytes", share.wasteBytes());
    }

    TableWriter& total(std::uint64_t bytes, const MemoryAnswers& answers) {
        const std::uint64_t usable = answers.scenario.budget.usableBytes();
        return set("total_bytes", bytes).set("usable_bytes", usable).set("fits", bytes <= usable);
    }

    TableWriter& speed(const SharingChoice& choice) {
        return set("step_bytes", choice.stepBytes)
            .set("tokens_per_s", CsvCell::bare(fmt::format("{:.4g}", choice.tokensPerSecond)));
    }

    void end() {
        std::vector<CsvCell> cells;
        cells.reserve(tableColumns.size());
        for (const char* column : tableColumns) {
            cells.push_back(row_[column]);
        }
        table_.add(cells);
    }

    CsvTable table_{{tableColumns.begin(), tableColumns.end()}};
    TableRow row_;
};

} // namespace

void saveScenarioTable(const std::filesystem::path& path, const MemoryOutlook& outlook,
                       std::span<const MemoryAnswers> pinned) {
    TableWriter writer;
    writer.scenario("scenario", outlook);
    for (const MemoryAnswers& answers : pinned) {
        writer.scenario("pinned", answers);
    }
    writer.charts(outlook);
    writer.table().save(path);
}

} // namespace lamella
