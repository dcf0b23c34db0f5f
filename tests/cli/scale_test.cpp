#include "cli/program.h"

#include <QFileInfo>

#include <sys/resource.h>

using namespace lamella;

/// What a command writes is not held, so its memory does not grow with that.
class ScaleTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;

    test::Outcome runIn32MiB(const QString& line, int tokens) const {
        QProcess process;
        process.setChildProcessModifier([] {
            // A thread's stack counts as data.
            const rlimit stack{2U << 20U, 2U << 20U};
            const rlimit data{32U << 20U, 32U << 20U};
            ::setrlimit(RLIMIT_STACK, &stack);
            ::setrlimit(RLIMIT_DATA, &data);
        });
        const QString text = test::saveFile(folder_, "long.txt", QByteArray(" a").repeated(tokens - 1));
        process.setWorkingDirectory(folder_.path());
        process.start(LAMELLA_CLI, line.split(' ') << "--file" << text);
        return test::outcomeOf(process);
    }

private slots:
    void aBookIsTokenized() {
        constexpr int tokens = 200'000;
        QCOMPARE(runIn32MiB("tokenize sample", tokens).out.count('\n'), tokens + 1);
        QCOMPARE(runIn32MiB("tokenize sample --json", tokens).out.count("\" a\""), tokens - 1);
    }

    void logitsGoStraightToTheirFile() {
        constexpr int tokens = 6000;
        const test::Outcome outcome =
            runIn32MiB("score sample --device cpu --threads 1 --context 8k --logits all", tokens);
        QVERIFY2(outcome.code == 0, qPrintable(outcome.error));
        QCOMPARE(QFileInfo(folder_.filePath("all")).size() / 4096, tokens);
    }
};

LAMELLA_SUITE(ScaleTest);
#include "scale_test.moc"
