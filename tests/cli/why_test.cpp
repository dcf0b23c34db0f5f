#include "program.h"

#include <QFile>

#include <cmath>

using namespace lamella;

class WhyCommandsTest : public QObject {
    Q_OBJECT

    static QStringList asking(const QString& command, const QStringList& options = {}) {
        return QStringList{command, "sample", "--prompt",
                           "The red key opens the garden. The red key opens the"} +
               options;
    }

private slots:
    void thePartsOfAGapAddUpAndAnAblatedHeadAddsNothing() {
        const QJsonObject result = test::runJson(
            asking("attribute", {"--target", "40", "--against", "41", "--ablate", "1.2", "--exact"}));
        double sum = result["embedding"].toDouble();
        for (qsizetype layer = 0; layer < result["ffn"].toArray().size(); ++layer) {
            sum += result["ffn"][layer].toDouble();
            for (const auto& push : result["heads"][layer].toArray()) {
                sum += push.toDouble();
            }
        }
        QVERIFY(std::abs(sum - result["logit"].toDouble()) < 1e-3);
        QCOMPARE(result["heads"][1][2].toDouble(-1), 0.0);
        QVERIFY(result["heads"][1][1].toDouble() != 0);
    }

    void theLensEndsAtTheTokenThatIsWritten() {
        const QJsonArray layers = test::runJson(asking("lens", {"--top", "2"}))["layers"].toArray();
        const QJsonObject written =
            test::runJson(asking("generate", {"--max-tokens", "1", "--temperature", "0"}));
        QCOMPARE(layers.last()["top"].toArray().size(), 2);
        QCOMPARE(layers.last()["top"][0]["id"], written["ids"][0]);
    }

    void eachPrintsATableAndWritesOne_data() {
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<QString>("shown");
        QTest::addColumn<QByteArray>("columns");
        QTest::newRow("lens") << asking("lens", {"--from", "3"}) << "Best guesses"
                              << QByteArray("position,reading,layer");
        QTest::newRow("attribute") << asking("attribute", {"--head", "1.0", "--ffn", "0"})
                                   << "through head 1.0" << QByteArray("part,layer,head,push");
        QTest::newRow("flow") << asking("flow") << "Carries" << QByteArray("kind,layer,from");
        QTest::newRow("heads") << QStringList{"heads", "sample", "--test"} << "Repeat predicted"
                               << QByteArray("layer,head,induction");
        QTest::newRow("no repeat") << asking("heads") << "does not end in a repeat"
                                   << QByteArray("layer,head,induction");
    }
    void eachPrintsATableAndWritesOne() {
        QFETCH(QStringList, arguments);
        QFETCH(QString, shown);
        QFETCH(QByteArray, columns);
        const QTemporaryDir folder;
        QFile table(folder.filePath("table.csv"));
        const test::Outcome outcome = test::runCli(arguments << "--csv" << table.fileName());
        QVERIFY2(outcome.code == 0 && outcome.out.contains(shown), qPrintable(outcome.out + outcome.error));
        QVERIFY(table.open(QIODevice::ReadOnly));
        QVERIFY(table.readLine().contains(columns));
        QVERIFY(!table.atEnd());
    }

    void whatTheModelLacksIsRefusedByName_data() {
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<int>("code");
        QTest::addColumn<QString>("named");
        QTest::newRow("target") << asking("attribute", {"--target", "999999"}) << 1 << "999999";
        QTest::newRow("against") << asking("attribute", {"--against", "word"}) << 2 << "--against";
        QTest::newRow("head") << asking("attribute", {"--head", "0.99"}) << 1 << "head 99";
        QTest::newRow("no head") << asking("attribute", {"--head", "3"}) << 2 << "--head";
        QTest::newRow("ffn") << asking("attribute", {"--ffn", "99"}) << 1 << "layer 99";
        QTest::newRow("token") << asking("lens", {"--token", "4294967295"}) << 1 << "position";
        QTest::newRow("from") << asking("lens", {"--token", "2", "--from", "3"}) << 1 << "position 3";
        QTest::newRow("threshold") << asking("flow", {"--threshold", "0"}) << 2 << "--threshold";
        QTest::newRow("one token") << QStringList{"heads", "sample", "--ids", "5"} << 1 << "at least two";
        QTest::newRow("context") << QStringList{"heads", "sample", "--context", "64"} << 1 << "--context";
    }
    void whatTheModelLacksIsRefusedByName() {
        QFETCH(QStringList, arguments);
        QFETCH(int, code);
        QFETCH(QString, named);
        const test::Outcome outcome = test::runCli(arguments);
        QVERIFY2(outcome.code == code && outcome.error.contains(named), qPrintable(outcome.error));
        QCOMPARE(outcome.out, "");
    }
};

LAMELLA_SUITE(WhyCommandsTest);
#include "why_test.moc"
