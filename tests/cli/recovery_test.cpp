#include "cli/program.h"
#include "fault_layer/faults.h"

#include <QJsonDocument>

using namespace lamella;

/// lamella-cli on a Vulkan device that really returns errors.
class RecoveryCommandTest : public QObject {
    Q_OBJECT

    test::Faults faults_;
    /// So high a temperature makes each token depend on its own draw. The reply crosses into a second page.
    const QStringList sampled_{"--device", "vulkan", "--temperature", "30",
                               "--seed",   "1",      "--max-tokens",  "40"};
    const QString prompt_ = "Repeat: owl, lamp, fern, kite, drum, harp, moss, plum, reed, wolf, vase, yarn";
    const QStringList generate_ = QStringList{"generate", "sample", "--prompt", prompt_} + sampled_;
    const QStringList chat_ = QStringList{"chat", "sample"} + sampled_;
    const QByteArray lines_ = prompt_.toUtf8() + "\nSort: 9, 4\n";
    test::Outcome generated_;
    test::Outcome chatted_;

private slots:
    void initTestCase() {
        generated_ = test::runCli(generate_);
        chatted_ = test::runCli(chat_, lines_);
        QCOMPARE(generated_.code, 0);
        QCOMPARE(chatted_.code, 0);
    }

    void aReplyGoesOnAsIfNothingHappened_data() {
        QTest::addColumn<int>("growth");
        QTest::newRow("submit") << 3;
        QTest::newRow("wait") << 3;
        QTest::newRow("memory") << 1;
    }

    /// From the loading of the weights to the reply's end.
    void aReplyGoesOnAsIfNothingHappened() {
        QFETCH(int, growth);
        int failures = 0;
        for (int call = 1;; call = call * growth + 1, ++failures) {
            faults_.arm(QTest::currentDataTag(), call, call);
            const test::Outcome outcome = test::runCli(generate_);
            QVERIFY2(outcome.code == 0, qPrintable(outcome.error));
            QCOMPARE(outcome.out, generated_.out);
            if (!faults_.struck()) {
                break;
            }
            QCOMPARE(outcome.error.count("loaded again"), 1);
        }
        QVERIFY(failures >= 3);
    }

    void aChatKeepsItsEarlierTurns() {
        faults_.arm("wait", 60, 60);
        const test::Outcome outcome = test::runCli(chat_, lines_);
        QVERIFY(faults_.struck());
        QCOMPARE(outcome.code, 0);
        QCOMPARE(outcome.out, chatted_.out);
    }

    void editsOutlastAFailure() {
        const QStringList ablated = generate_ + QStringList{"--ablate", "0.0", "--ablate", "1.1", "--json"};
        faults_.disarm();
        const QString expected = test::runCli(ablated).out;
        faults_.arm("submit", 20, 20);
        QCOMPARE(test::runCli(ablated).out, expected);
        QVERIFY(faults_.struck());
    }

    void aLastingFailureSaysSoOnceAndKeepsTheText() {
        faults_.arm("submit", 20, test::Faults::lasting);
        for (const bool chats : {false, true}) {
            const test::Outcome outcome = chats ? test::runCli(chat_, lines_) : test::runCli(generate_);
            QCOMPARE(outcome.code, 1);
            QVERIFY(outcome.out.size() > 10 && outcome.out.endsWith('\n'));
            QVERIFY((chats ? chatted_ : generated_).out.startsWith(outcome.out.chopped(1)));
            QCOMPARE(outcome.error.count('\n'), 1);
            QVERIFY2(outcome.error.contains("device failed"), qPrintable(outcome.error));
        }
    }

    void aLastingFailureKeepsTheTextInJsonToo() {
        faults_.arm("submit", 20, test::Faults::lasting);
        const test::Outcome outcome = test::runCli(generate_ + QStringList{"--json"});
        QCOMPARE(outcome.code, 1);
        const QJsonObject reply = QJsonDocument::fromJson(outcome.out.toUtf8()).object();
        QCOMPARE(reply["stop_reason"], "failed");
        QVERIFY(reply["text"].toString().size() > 10);
        QVERIFY(generated_.out.startsWith(reply["text"].toString()));
        QVERIFY(reply["device"].isNull());
    }

    void aLastingLackOfMemorySaysWhatToDo() {
        faults_.arm("memory", 2, test::Faults::lasting);
        const test::Outcome outcome = test::runCli(generate_);
        QCOMPARE(outcome.code, 1);
        QCOMPARE(outcome.error.count('\n'), 1);
        QVERIFY2(outcome.error.contains("no room") && outcome.error.contains("close other programs"),
                 qPrintable(outcome.error));
    }
};

LAMELLA_SUITE(RecoveryCommandTest);
#include "recovery_test.moc"
