#include "program.h"

#include <QFile>
#include <QJsonDocument>

using namespace lamella;

namespace {

class BestOfCommandTest : public QObject {
    Q_OBJECT

    static QStringList words(const QString& command, const QString& options) {
        return QProcess::splitCommand(command + " sample --chat \"Sort: pear, apple, fig\" --device cpu " +
                                      options);
    }

    static QList<QByteArray> linesOf(const QString& path) {
        QFile file(path);
        return file.open(QIODevice::ReadOnly) ? file.readAll().trimmed().split('\n') : QList<QByteArray>();
    }

    const QString hot_ = "--temperature 2.5 --max-tokens 12 ";

private slots:
    void aCandidateIsWhatGenerateWritesWithItsSeed() {
        const QString options = hot_ + "--ablate 3.0 ";
        const QJsonArray candidates =
            test::runJson(words("best-of", options + "--n 5 --seed 40"))["candidates"].toArray();
        QCOMPARE(candidates.size(), 5);
        const QJsonObject alone = test::runJson(words("generate", options + "--seed 43"));
        for (const char* key : {"ids", "text", "stop_reason", "seed"}) {
            QCOMPARE(candidates[3][key], alone[key]);
        }
        QVERIFY(candidates[3]["logprob"].toDouble() < 0);
    }

    void aGreedyModelIsSampledUnlessAskedNotTo() {
        const QStringList asked{"best-of", "sample", "--ids", "0,300",    "--max-tokens",
                                "6",       "--seed", "1",     "--device", "cpu"};
        QVERIFY(test::runJson(asked)["candidates"][7]["duplicate_of"].isNull());
        QCOMPARE(test::runJson(asked + QStringList{"--temperature", "0"})["candidates"][7]["duplicate_of"],
                 0);
    }

    void theChosenJudgesWinnerIsChosenInEveryPair() {
        const QTemporaryDir folder;
        const QString files =
            QString(" --pairs \"%1\" --csv \"%2\"").arg(folder.filePath("p.jsonl"), folder.filePath("a.csv"));
        for (const auto& [options, judge] :
             {std::pair("", "likelihood"), {"--reference sample-base", "reward"}, {"--picks 2,0", "hand"}}) {
            const QJsonObject result = test::runJson(words("best-of", hot_ + "--seed 3 " + options + files));
            QCOMPARE(result["judge"].toString(), judge);
            const int winner = result["winner"].toInt(-1);
            QCOMPARE(result["judges"][judge]["places"][winner], 1);
            const QList<QByteArray> pairs = linesOf(folder.filePath("p.jsonl"));
            QVERIFY(pairs.size() > 1);
            for (const QByteArray& line : pairs) {
                const QJsonObject pair = QJsonDocument::fromJson(line).object();
                QCOMPARE(pair["prompt"][0]["content"], "Sort: pear, apple, fig");
                QCOMPARE(pair["chosen"][0]["content"], result["candidates"][winner]["text"]);
                QVERIFY(pair["score_chosen"].toDouble() > pair["score_rejected"].toDouble());
            }
            QVERIFY(linesOf(folder.filePath("a.csv")).front().contains(QByteArray(judge) + "_place"));
        }
    }

    void mistakesAreExplainedAndLoseNoAnswers() {
        for (const auto& [options, message] : {std::pair("--n 0", "--n"),
                                               {"--judge reward", "needs --reference"},
                                               {"--judge best", "per-token"},
                                               {"--picks 1", "--seed"},
                                               {"--picks 8 --seed 1", "from 0 to 7"}}) {
            const test::Outcome outcome = test::runCli(words("best-of", options));
            QVERIFY2(outcome.code == 2 && outcome.error.contains(message), qPrintable(outcome.error));
        }
        const QTemporaryDir folder;
        const QString kept = test::saveFile(folder, "pairs.jsonl", "earlier");
        const test::Outcome same = test::runCli(words("best-of", "--temperature 0 --pairs \"" + kept + '"'));
        QVERIFY(same.code == 1 && same.error.contains("all the answers are the same"));
        QVERIFY(same.out.contains("Here: apple, fig, pear."));
        QCOMPARE(linesOf(kept).front(), "earlier");
    }
};

} // namespace

LAMELLA_SUITE(BestOfCommandTest);
#include "best_of_command_test.moc"
