#include "program.h"

#include <QFile>

#include <cmath>

using namespace lamella;

class TwoModelsTest : public QObject {
    Q_OBJECT

    static QStringList words(const QString& line) { return QProcess::splitCommand(line + " --device cpu"); }

private slots:
    void compareGivesOneKlForEachPosition() {
        const QString line = "compare sample sample-base --chat \"Sort: pear, fig\"";
        QJsonObject together = test::runJson(words(line));
        const qsizetype count = together["ids"].toArray().size();
        QCOMPARE(together["kl"].toArray().size(), count);
        QCOMPARE(together["b"].toObject()["logprobs"].toArray().size(), count - 1);
        const int first = together["first_difference"].toInt(-1);
        const auto topOf = [&](const char* side) { return together[side].toObject()["top_ids"].toArray(); };
        QVERIFY(first >= 0 && topOf("a").at(first) != topOf("b").at(first));
        QCOMPARE(together["drift"].toObject()["first"].toString(), "hook_embed");
        QVERIFY(!together["in_turn"].toBool(true));
        together["in_turn"] = true;
        QCOMPARE(test::runJson(words(line + " --in-turn")), together);
    }

    void theSecondCacheHoldsEvenWithExactArithmetic() {
        const QString line = "compare sample sample --prompt \"owl, river, lamp\" --exact";
        const QJsonObject same = test::runJson(words(line));
        QVERIFY(same["first_difference"].isNull() && same["mean_kl"].toDouble(1) == 0);
        const test::Outcome coarse = test::runCli(words(line + " --kv-type-b q8_0"));
        QVERIFY2(coarse.out.contains("KV cache") && coarse.out.contains("first differ at blocks.0."),
                 qPrintable(coarse.out));
        QVERIFY(test::runJson(words("compare sample sample --ids 5"))["a"].toObject()["perplexity"].isNull());
    }

    void twoThatPassTheGpuLimitRunInTurn() {
        const auto runsInTurn = [](const QString& limit) {
            return test::runJson({"compare", "sample", "sample-base", "--ids", "1,2", "--device", "vulkan",
                                  "--gpu-memory", limit})["in_turn"]
                .toBool();
        };
        QVERIFY(runsInTurn("7MiB") && !runsInTurn("1GiB"));
    }

    void preferAddsUpAndExportsTextAsText() {
        const QTemporaryDir folder;
        const QJsonObject result = test::runJson(
            words("prefer sample sample-base --chat \"Sort: pear, fig\" --chosen \"Here: fig, pear.\" "
                  "--rejected =1+1 --beta 0.1") +
            QStringList{"--csv", folder.filePath("a.csv")});
        const auto ratio = [&](const char* answer) {
            return result["policy"][answer].toDouble() - result["reference"][answer].toDouble();
        };
        QCOMPARE(result["delta"].toDouble(), ratio("chosen") - ratio("rejected"));
        QCOMPARE(result["loss"].toDouble(), std::log1p(std::exp(-0.1 * result["delta"].toDouble())));
        QFile table(folder.filePath("a.csv"));
        QVERIFY(table.open(QIODevice::ReadOnly));
        const QByteArray text = table.readAll();
        QVERIFY2(text.contains(",\"'=\",") && !text.contains(",\"="), text.constData());
    }

    void mistakesAreNamed() {
        const QString prefer = "prefer sample sample --chat a --chosen b ";
        for (const auto& [line, code, fragment] : std::initializer_list<std::tuple<QString, int, QString>>{
                 {prefer, 2, "--rejected"},
                 {prefer + "--rejected c --beta 0", 2, "above 0"},
                 {"compare sample --prompt a", 2, "MODEL_B"},
                 {"compare sample sample --prompt a --kv-type-b q4", 2, "q8_0"},
                 {"compare sample sample --ids 1,2 --token 2", 1, "position"},
                 {"compare sample sample --ids 1,2,3 --context 2", 1, "holds 2"},
                 {"compare sample absent --ids 1", 1, "absent"}}) {
            const test::Outcome outcome = test::runCli(words(line));
            QVERIFY2(outcome.code == code && outcome.error.contains(fragment),
                     qPrintable(line + ": " + outcome.error));
        }
    }
};

LAMELLA_SUITE(TwoModelsTest);
#include "two_models_test.moc"
