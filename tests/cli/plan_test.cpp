#include "cli/program.h"

#include "base/units.h"
#include "io/safetensors.h"

using namespace lamella;

class PlanCommandTest : public QObject {
    Q_OBJECT

    static QJsonObject plan(const QString& line) {
        return test::runJson(QProcess::splitCommand("plan " + line));
    }

private slots:
    void aConfigurationIsKnownByItsEndingInEitherCase() {
        const QTemporaryDir folder;
        const QString file = folder.filePath("SHAPE.JSON");
        std::filesystem::copy_file(test::sourceFolder() / "resources/sample/config.json", file.toStdString());
        QCOMPARE(test::runJson({"plan", file})["parameters"],
                 test::runJson({"info", "sample"})["parameters"]);
    }

    void optionsReachTheFormula() {
        const auto kvBytes = [](const QString& options) -> std::uint64_t {
            return plan("--preset llama3-8b " + options)["kv_bytes"].toInteger();
        };
        QCOMPARE(kvBytes(""), gibibyte);
        QCOMPARE(kvBytes("--kv-heads 32"), 4 * gibibyte);
        QCOMPARE(kvBytes("--batch 4"), 4 * gibibyte);
        QCOMPARE(kvBytes("--context 128k"), 16 * gibibyte);
        QCOMPARE(kvBytes("--layers 16 --head-dim 64"), gibibyte / 4);
        QCOMPARE(kvBytes("--heads 64"), gibibyte);
        QCOMPARE(kvBytes("--kv-type q8_0"), gibibyte / 64 * 34);
    }

    void anOverrideCountsParametersAgain() {
        const QJsonObject wider = plan("--preset llama3-8b --kv-heads 32 --weight-type f32");
        QCOMPARE(wider["parameters"].toInteger(), 8'030'261'248 + 32LL * 2 * 4096 * 24 * 128);
        QCOMPARE(wider["weight_bytes"].toInteger(), 4 * wider["parameters"].toInteger());
    }

    void weightsAreTheFilesTensors() {
        qint64 bytes = 0;
        const SafetensorsFile file(test::sourceFolder() / "resources/sample/model.safetensors");
        for (const auto& tensor : file.tensors) {
            bytes += static_cast<qint64>(tensor.second.bytes.size());
        }
        QCOMPARE(plan("sample")["weight_bytes"].toInteger(), bytes);
    }

    void theLongestContextFitsAndOnePageMoreDoesNot() {
        const QString line = "--preset llama3.1-8b --budget 24GiB --page-size 16 --context %1";
        const QJsonObject answer = plan(line.arg("32k"));
        QCOMPARE(answer["max_batch"].toInt(), 2);
        const int longest = answer["max_context"].toInt();
        QCOMPARE(longest % 16, 0);
        QCOMPARE(plan(line.arg(longest))["fits"], QJsonValue(true));
        QCOMPARE(plan(line.arg(longest + 16))["fits"], QJsonValue(false));
    }

    void aRuntimeSetsWhatCanBeOverridden() {
        const QString line = "--preset llama3.1-8b --context 32k --runtime vllm ";
        const QJsonObject vllm = plan(line + "--budget 24GiB");
        QCOMPARE(vllm["max_batch"].toInt(), 1);
        QCOMPARE(vllm["page_size"].toInt(), 16);
        QCOMPARE(vllm["estimate"], QJsonValue(true));
        QCOMPARE(plan(line + "--budget rtx4090 --usable 100 --reserve 0")["max_batch"].toInt(), 2);
        QCOMPARE(plan(line + "--budget 24GB")["budget_bytes"].toInteger(), 24'000'000'000);
    }

    void theBudgetIsForEachGpu() {
        const QString line = "--preset llama3.1-70b --context 8k --budget 80GiB ";
        const QJsonObject remedy = plan(line)["remedies"].toArray().last().toObject();
        QCOMPARE(remedy["gpus"].toInt(), 2);
        for (const char* split : {"tensor", "layer"}) {
            const QJsonObject two = plan(line + "--gpus 2 --split " + split);
            QCOMPARE(two["fits"], QJsonValue(true));
            QCOMPARE(2 * two["gpus"][1]["kv_bytes"].toInteger(), two["kv_bytes"].toInteger());
            QCOMPARE(two["total_bytes"].toInteger(),
                     two["gpus"][0]["total_bytes"].toInteger() + two["gpus"][1]["total_bytes"].toInteger());
        }
    }

    void aSavedScenarioGivesTheSameFigures() {
        const QTemporaryDir folder;
        const QString file = '"' + folder.filePath("saved.json") + '"';
        const QJsonObject first =
            plan("--preset deepseek-v3 --budget h200 --gpus 8 --weight-type fp8 --save " + file);
        QCOMPARE(first["parameters_active"].toInteger(), 37'552'297'472);
        QCOMPARE(plan("--open " + file), first);
        QCOMPARE(plan("--batch 2 --open " + file)["kv_bytes"].toInteger(), 2 * first["kv_bytes"].toInteger());
    }

    void peopleGetUnits() {
        const QString table = test::runCli({"plan", "--preset", "mistral-7b-v0.1", "--context", "16k"}).out;
        for (const char* part : {"7,241,732,096", "2 GiB in f16", "512 MiB", "past the trained 8,192"}) {
            QVERIFY2(table.contains(part), qPrintable(table));
        }
    }
};

LAMELLA_SUITE(PlanCommandTest);
#include "plan_test.moc"
