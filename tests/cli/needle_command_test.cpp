#include "cli/program.h"

#include "base/files.h"

using namespace lamella;

class NeedleCommandTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;

    static QStringList needle(const QString& options) {
        return QProcess::splitCommand("needle sample --device cpu " + options);
    }

private slots:
    void itRunsPastTheTrainedLength() {
        const QString table = folder_.filePath("needle.csv");
        const QJsonObject map = test::runJson(needle("--lengths 128,1k --depths 0,0.5,1 --csv " + table));
        const QJsonArray results = map["results"].toArray();
        QCOMPARE(results.size(), 6);
        QCOMPARE(results[2]["length"].toInt(), 128);
        QCOMPARE(results[2]["depth"].toDouble(), 1.0);
        QVERIFY(results[2]["found"].toBool());
        QVERIFY(results[3]["prompt_tokens"].toInt() > map["trained_context"].toInt());
        QCOMPARE(results[3]["found"], QJsonValue(false));
        QCOMPARE(QByteArray::fromStdString(readFile(table.toStdString())).count('\n'), 7);
    }

    void theEstimateComesFirst() {
        const QJsonObject estimate = test::runJson(needle("--estimate --facts 2 --trials 2"));
        QCOMPARE(estimate["prompts"].toInt(), 60);
        QVERIFY(estimate["read_tokens"].toInt() < estimate["prompt_tokens"].toInt());
        QVERIFY(estimate["seconds"].toDouble() > 0 && !estimate.contains("results"));
        const test::Outcome outcome = test::runCli(needle("--lengths 128,600 --depths 1"));
        QVERIFY(outcome.error.contains("tokens to read"));
        QVERIFY(outcome.out.contains("600*") &&
                outcome.out.contains("Up to the trained 512 tokens: 1 of 1 found"));
    }

    void theFirstHeadIsNeeded() {
        const auto ask = [](const QString& more) {
            return test::runJson(needle("--lengths 128 --depths 0.5 " + more))["results"][0];
        };
        const QJsonValue whole = ask({});
        const QJsonValue head = whole["heads"][0];
        const QJsonValue without =
            ask(QString("--ablate %1.%2").arg(head["layer"].toInt()).arg(head["head"].toInt()));
        QVERIFY(without["probability"].toDouble(1) < whole["probability"].toDouble());
    }

    void mistakesAreNamed() {
        for (const char* options : {"--lengths 1,024", "--depths 50", "--facts 3", "--trials 0"}) {
            QCOMPARE(test::runCli(needle(options)).code, 2);
        }
        QVERIFY(test::runCli(needle("--lengths 40 --facts 2")).error.contains("too short"));
        QVERIFY(test::runCli(needle("--lengths 1024 --context 512")).error.contains("--context"));
    }
};

LAMELLA_SUITE(NeedleCommandTest);
#include "needle_command_test.moc"
