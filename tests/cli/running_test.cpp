#include "cli/program.h"

#include "io/safetensors.h"
#include "text/sampler.h"

#include <algorithm>
#include <cmath>

using namespace lamella;

class RunningTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;

    static QJsonObject run(const QString& line) { return test::runJson(QProcess::splitCommand(line)); }

    static std::vector<float> readTensor(const QString& path, const std::string& name) {
        const SafetensorsFile file(path.toStdString());
        const auto bytes = file.tensors.at(name).bytes;
        std::vector<float> values(bytes.size() / sizeof(float));
        std::ranges::copy(bytes, std::as_writable_bytes(std::span(values)).begin());
        return values;
    }

private slots:
    void devicesAreListed() {
        const QJsonObject best = run("devices")["devices"].toArray().at(0).toObject();
        QVERIFY(best["memory_bytes"].toInteger() > 0);
        QVERIFY(test::runCli({"devices"}).out.contains(best["name"].toString()));
    }

    void everyPlacementGivesTheSameReply() {
        const QString line = "generate sample --chat \"Sort: pear, apple, fig\" --temperature 0 ";
        const QJsonObject expected = run(line + "--device cpu --threads 1");
        QCOMPARE(expected["gpu_layers"].toInt(-1), 0);
        for (const auto& [options, layers] : std::initializer_list<std::pair<QString, int>>{
                 {"--device vulkan --gpu-layers 1", 1},
                 {"--device vulkan --gpu-memory 1KiB", 0},
                 {"--device vulkan", run("info sample")["layers"].toInt()}}) {
            const QJsonObject reply = run(line + options);
            QCOMPARE(reply["ids"], expected["ids"]);
            QCOMPARE(reply["gpu_layers"].toInt(-1), layers);
            QCOMPARE(reply["memory"]["planned_bytes"], reply["memory"]["allocated_bytes"]);
        }
    }

    void generateAnswersAndEnds() {
        const QStringList line{"generate",      "sample", "--chat", "Sort: pear, apple, fig",
                               "--temperature", "0"};
        const QJsonObject reply = test::runJson(line);
        QCOMPARE(reply["stop_reason"].toString(), "eos");
        QCOMPARE(reply["ids"].toArray().last(),
                 run("tokenize sample --prompt <|im_end|>")["ids"].toArray().last());
        QVERIFY(!reply["text"].toString().contains("<|im_end|>"));
        QVERIFY(reply["memory"]["planned_bytes"].toInteger() > 0);
        QCOMPARE(reply["memory"]["planned_bytes"], reply["memory"]["allocated_bytes"]);
        QCOMPARE(test::runCli(line).out, reply["text"].toString() + '\n');
    }

    void theReportedSeedRepeatsARun() {
        const QString line = "generate sample --prompt Sort --temperature 50 --max-tokens 8";
        const QJsonObject first = run(line);
        QCOMPARE(run(line + QString(" --seed %1").arg(first["seed"].toInteger()))["ids"], first["ids"]);
        QVERIFY(run(line)["seed"] != first["seed"]);
    }

    void aFilterMakesAGreedyModelSample() {
        const QString line = "generate sample --prompt \"<|im_start|>user\nSort:\" --max-tokens 8 --seed 1";
        const QJsonValue filtered = run(line + " --top-k 50")["ids"];
        QCOMPARE(filtered, run(line + " --top-k 50 --temperature 1")["ids"]);
        QVERIFY(filtered != run(line)["ids"]);
    }

    void anEmptyValueAndAJsonListAreTakenAsMeant() {
        QCOMPARE(run("tokenize sample --prompt=")["text"], QJsonValue(""));
        QCOMPARE(run("tokenize sample --prompt --chat=")["text"], QJsonValue("--chat="));
        QCOMPARE(run("tokenize sample --ids [5,6]")["ids"], QJsonValue(QJsonArray{5, 6}));
    }

    void limitsAreReported() {
        const QString line = "generate sample --prompt Sort --temperature 50 --seed 1";
        const QJsonObject cut = run(line + " --max-tokens 2");
        QCOMPARE(cut["stop_reason"].toString(), "length");
        QCOMPARE(cut["ids"].toArray().size(), 2);
        const auto full = test::runCli(QProcess::splitCommand(line + " --context 6 --json"));
        QCOMPARE(full.code, 0);
        QVERIFY(full.out.contains(R"("stop_reason":"context")"));
        QVERIFY(full.error.contains("larger --context"));
    }

    void scoreAndTraceSeeTheSameLogits() {
        const QString logitsFile = folder_.filePath("logits.safetensors");
        const QString traceFile = folder_.filePath("trace.safetensors");
        const QStringList input{"sample",   "--ids", "1,300,400,500", "--exact",
                                "--ablate", "1.2",   "--ablate",      "0.1"};
        const QJsonObject score = test::runJson(QStringList{"score", "--logits", logitsFile} + input);
        const QJsonObject trace =
            test::runJson(QStringList{"trace", "--out", traceFile, "--token", "2", "--layer", "1"} + input);

        const QJsonArray logs = score["logprobs"].toArray();
        QCOMPARE(logs.size(), 3);
        QCOMPARE(score["perplexity"].toDouble(),
                 std::exp(-(logs[0].toDouble() + logs[1].toDouble() + logs[2].toDouble()) / 3));
        const std::vector<float> traced = readTensor(traceFile, "logits");
        const std::vector<float> scored = readTensor(logitsFile, "logits");
        QCOMPARE(scored.size(), 4 * traced.size());
        QVERIFY(std::abs(scored[2 * traced.size() + 500] - traced[500]) < 1e-3);
        QVERIFY(std::abs(traced[500] - logSumExp(traced) - logs[2].toDouble()) < 1e-3);

        QVERIFY(trace["tensors"].toArray().contains("blocks.1.attn.hook_z"));
        QVERIFY(!trace["tensors"].toArray().contains("blocks.0.attn.hook_z"));
        const std::vector<float> mixed = readTensor(traceFile, "blocks.1.attn.hook_z");
        const int headDim = run("info sample")["head_dim"].toInt();
        QCOMPARE(std::ranges::count(mixed, 0.0F), headDim);
        QCOMPARE(std::ranges::find(mixed, 0.0F) - mixed.begin(), 2 * headDim);
    }

    void anOutputKeepsItsLinkAndItsPermissions() {
        const QString kept = test::saveFile(folder_, "private.csv", "earlier");
        const QString link = folder_.filePath("link.csv");
        QVERIFY(QFile::setPermissions(kept, QFile::ReadOwner | QFile::WriteOwner) && QFile::link(kept, link));
        run("lens sample --ids 1,2 --csv \"" + link + '"');
        QVERIFY(QFileInfo(link).isSymLink());
        QVERIFY(QFileInfo(kept).size() > 100);
        QVERIFY(!QFileInfo(kept).permission(QFile::ReadOther));
        QCOMPARE(QDir(folder_.path()).entryList({"*.partial"}), QStringList());
    }

    void oneTokenHasNoPerplexity() {
        const QJsonObject score = run("score sample --ids 1");
        QCOMPARE(score["logprobs"], QJsonValue(QJsonArray()));
        QVERIFY(score["perplexity"].isNull());
    }

    void benchMeasuresEachPartAndSkipsAnEmptyOne() {
        const QJsonObject both = run("bench sample --prompt-tokens 8 --gen-tokens 2 --depth 3 --repeat 2");
        QVERIFY(both["prefill_tokens_per_s"].toDouble() > 0 && both["peak_memory_bytes"].toInteger() > 0);
        QCOMPARE(both["inspect_decode_steps"].toDouble(),
                 both["inspect_ms"].toDouble() * both["decode_tokens_per_s"].toDouble() / 1000);
        const QJsonObject decode = run("bench sample --prompt-tokens 0 --gen-tokens 2 --repeat 1");
        QVERIFY(decode["prefill_tokens_per_s"].isNull());
        QVERIFY(decode["decode_tokens_per_s"].toDouble() > 0);
    }
};

LAMELLA_SUITE(RunningTest);
#include "running_test.moc"
