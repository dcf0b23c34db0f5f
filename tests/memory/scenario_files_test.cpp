#include "analysis/memory/planning_config.h"
#include "analysis/memory/running_cache.h"
#include "analysis/memory/scenario_file.h"
#include "analysis/memory/scenario_table.h"
#include "analysis/presets.h"
#include "base/files.h"
#include "session/session.h"
#include "support/suite.h"

#include <QRegularExpression>
#include <QTemporaryDir>

#include <fstream>

using namespace lamella;

class ScenarioFilesTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;

    std::filesystem::path write(const char* name, const QString& text) const {
        std::filesystem::path path = folder_.filePath(name).toStdString();
        std::ofstream(path, std::ios::binary) << text.toStdString();
        return path;
    }

    /// As the first release to save scenarios wrote it. It has to open in every later one.
    static QString firstVersion() {
        return R"({"format": "lamella-memory-scenarios", "version": 1, "scenarios": [{
            "weight_type": "awq", "runtime": "vllm", "gpus": 2, "split": "layer", "device_kind": "discrete",
            "context": 8192, "batch": 4, "kv_type": "fp8", "page_size": 16, "evict": false,
            "budget_bytes": 25769803776, "budget_name": "RTX 4090", "bandwidth": 1008000000000,
            "usable_percent": 90, "reserve_bytes": 1073741824,
            "model": {"name": "Llama 3 8B", "layers": 32, "hidden": 4096, "ffn": 14336, "heads": 32,
                      "kv_heads": 8, "head_dim": 128, "vocab": 128256, "context": 8192}}]})";
    }

private slots:
    void theFirstVersionOpensAsAnEditorSavesIt() {
        const auto path = write("saved.json", QChar(0xfeff) + firstVersion().replace("\n", "\r\n"));
        const MemoryAnswers answers = answersFor(openScenarios(path).at(0));
        QCOMPARE(answers.scenario.summary(), "Llama 3 8B, AWQ, fp8 cache, 4 chats of 8K, 2 × 24 GiB, vLLM");
        QCOMPARE(answers.footprint.gpus.at(1).cacheBytes, gibibyte);
    }

    void everyModelComesBackAsItWasSaved() {
        std::vector<Scenario> saved;
        for (const Preset& preset : presets()) {
            saved.push_back({preset,
                             {.weightFormat = "q3_k_m", .device = DeviceKind::Integrated},
                             {20'000, 3, CacheFormat::Q8_0, 48, true}});
        }
        saved.push_back({readPlannedModel(test::sourceFolder() / "resources/sample")});
        saved.back().model.storedTypes[WeightRole::Up].back() = DType::Q5_1;
        saved.back().model.spec.slidingWindow = 1;
        saved.back().model.spec.windowedLayers = {false, true};
        saved.back().load.context = 500;
        const std::filesystem::path path = folder_.filePath("all.json").toStdString();
        saveScenarios(path, saved);
        const std::vector<Scenario> opened = openScenarios(path);
        QCOMPARE(scenariosToText(opened), scenariosToText(saved));
        for (std::size_t index = 0; index < saved.size(); ++index) {
            const MemoryAnswers before = answersFor(saved[index]);
            const MemoryAnswers after = answersFor(opened.at(index));
            QCOMPARE(after.footprint.totalBytes(), before.footprint.totalBytes());
            QCOMPARE(after.ownSharing().stepBytes, before.ownSharing().stepBytes);
        }
    }

    void whatWouldChangeAPlanIsRefusedByName() {
        for (const auto& [from, to, fragment] :
             {std::tuple(R"("version": 1)", R"("version": 2)", "newer Lamella"),
              std::tuple("lamella-memory", "other", "does not hold"),
              std::tuple(R"("gpus": 2)", R"("gpus": 0)", "\"gpus\""),
              std::tuple(R"("gpus": 2)", R"("gpus": 33)", "33 GPUs"), std::tuple("fp8", "fp4", "fp4"),
              std::tuple("awq", "exl2", "exl2"),
              std::tuple(R"("evict")", R"("offload": 1, "evict")", "offload"),
              std::tuple(R"("kv_heads": 8)", R"("kv_heads": 5)", "divide"),
              std::tuple(R"("batch": 4)", R"("batch": -4)", "\"batch\""),
              std::tuple("}]}", "", "not valid JSON")}) {
            const auto path = write("bad.json", firstVersion().replace(from, to));
            LAMELLA_VERIFY_ERROR(openScenarios(path), fragment);
        }
    }

    void theTableHasEveryChartAndKeepsANameAsText() {
        Scenario scenario{findPreset("llama3.1-8b"), {}, {.context = 8192}};
        scenario.model.name = "=1+1,\"x\"";
        const std::filesystem::path path = folder_.filePath("plan.csv").toStdString();
        saveScenarioTable(path, outlookFor(Sizer(scenario.model), scenario));
        const QStringList lines = QString::fromStdString(readFile(path)).split("\r\n");
        const QString name = "\"'=1+1,\"\"x\"\", BF16, f16 cache, 1 chat of 8K, 24 GiB\"";
        QVERIFY2(lines[1].startsWith("scenario," + name + ",8192,1,32,8,,16060522496,"),
                 qPrintable(lines[1]));
        QVERIFY(lines.contains("layers," + name + ",8192,1,64,8,,,,2147483648,,,,,,,,,false"));
        QCOMPARE(lines.filter("fit_map,").size(), 42);
        QCOMPARE(lines.filter(QRegularExpression("^(kv_heads|gpus),")).size(), 6 + 1);
    }

    void aConfigurationOfAnyNameIsPlanned() {
        const QString config = R"({"model_type": "qwen2", "num_hidden_layers": 28, "hidden_size": 3584,
            "intermediate_size": 18944, "num_attention_heads": 28, "num_key_value_heads": 4, "vocab_size": 152064,
            "quantization_config": {"quant_method": "awq", "bits": 4, "group_size": 128}})";
        const PlannedModel model = readPlannedModel(write("config (1).json", config));
        QCOMPARE(Sizer(model).footprint({}).weightBytes,
                 WeightFormat(findPreset("qwen2.5-7b"), "awq").totalBytes());
        LAMELLA_VERIFY_ERROR(readPlannedModel(write("a.json", QString(config).replace("awq", "hqq"))), "hqq");
        LAMELLA_VERIFY_ERROR(
            readPlannedModel(write("a.json", QString(config).replace("s\": 4, \"g", "s\": 3, \"g"))),
            "3 bits");
        LAMELLA_VERIFY_ERROR(readPlannedModel(write("a.json", QString(config).replace("qwen2", "mamba"))),
                             "mamba");
    }

    void aLongHistoryKeepsItsEndsAndShortensPauses() {
        const CacheShape shape{2, 1, 32, DType::F16, 64};
        CacheHistory history;
        for (std::uint32_t tokens = 0; tokens <= 5000; ++tokens) {
            const RunningCache cache = runningCache(shape, 8192, tokens);
            MemoryReport report;
            report.plan.cache = shape;
            report.plan.pages = cache.pages;
            report.allocatedBytes = cache.pagedBytes;
            history.record(tokens * 60.0, cache, report);
        }
        QVERIFY(history.samples().size() <= 1024 && history.samples().front().tokens == 0);
        const CacheSample& last = history.samples().back();
        QCOMPARE(last.seconds, 4999 * CacheHistory::longestPauseSeconds);
        QCOMPARE(last.usedBytes, 5000U * 256);
        QCOMPARE(last.allocatedBytes, 5056U * 256);
        QCOMPARE(last.plannedBytes, last.allocatedBytes);
    }
};

LAMELLA_SUITE(ScenarioFilesTest);
#include "scenario_files_test.moc"
