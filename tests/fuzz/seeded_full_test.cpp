#include "fuzz/targets/mutator.h"
#include "support/suite.h"

#include <QTemporaryDir>

using namespace lamella;

/// The fuzzers' targets and mutator with no libFuzzer, and so the same inputs every time.
class SeededFuzzTest : public QObject {
    Q_OBJECT

private slots:
    void everyInputIsAcceptedOrRefused_data() {
        QTest::addColumn<QString>("name");
        for (const fuzz::Target& target : fuzz::targets()) {
            const std::string name(target.name);
            QTest::newRow(name.c_str()) << QString::fromStdString(name);
        }
    }

    void everyInputIsAcceptedOrRefused() {
        constexpr std::uint32_t inputs = 2000;
        QFETCH(QString, name);
        const fuzz::Target& target = fuzz::targetNamed(name.toStdString());
        const QTemporaryDir folder;
        const std::filesystem::path scratch = folder.path().toStdString();
        // What is accepted is changed again, so the inputs drift from the seeds and still get deep.
        std::vector<std::string> accepted;
        for (const fuzz::Parts& seed : target.seeds) {
            QCOMPARE(test::errorFrom([&] { target.read(seed, scratch); }), "");
            accepted.push_back(seed.joined());
        }
        fuzz::Mutator mutator(target);
        std::mt19937 random(1);
        for (std::uint32_t round = 0; round < inputs; ++round) {
            const std::string input = mutator.mutate(accepted[random() % accepted.size()], round);
            try {
                if (target.run(input, scratch) && input.size() < 8000) {
                    accepted.push_back(input);
                }
            } catch (const std::exception& finding) {
                QFAIL(fmt::format("Input {}: {}\n{}", round, finding.what(), input).c_str());
            }
        }
        qInfo("%zu of %u accepted", accepted.size() - target.seeds.size(), inputs);
        QVERIFY2(accepted.size() > inputs / 20, "too few inputs get past the first checks");
        QVERIFY2(accepted.size() < inputs - inputs / 20, "too few inputs are refused");
    }
};

LAMELLA_SUITE(SeededFuzzTest);
#include "seeded_full_test.moc"
