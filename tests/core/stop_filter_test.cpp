#include "support/suite.h"
#include "text/stop_filter.h"
#include "text_folder.h"

using namespace lamella;

class StopFilterTest : public QObject {
    Q_OBJECT

private slots:
    void onlyWhatMayBeginAStopWaits() {
        StopFilter filter({"USER:", "好的", ""});
        QCOMPARE(filter.push("An US"), "An ");
        QCOMPARE(filter.push("B 好"), "USB ");
        QCOMPARE(filter.finish(), "好");
        QCOMPARE(filter.push("UUSE"), "U");
        QVERIFY(!filter.stopped());
        QCOMPARE(filter.push("R: 好的"), "");
        QVERIFY(filter.stopped());
        QCOMPARE(filter.push("more"), "");
        QCOMPARE(filter.finish(), "");
    }

    void whereTheCutsFallDoesNotMatter() {
        std::mt19937 random(4);
        const std::vector<std::string> letters{"a", "b", "é"};
        for (int round = 0; round < 2000; ++round) {
            const std::string stop = "a" + test::randomText(random, letters, 3);
            StopFilter filter({stop});
            std::string whole;
            std::string shown;
            for (int piece = 0; piece < 6; ++piece) {
                const std::string text = test::randomText(random, letters, 3);
                whole += text;
                shown += filter.push(text);
            }
            QCOMPARE(shown + filter.finish(), whole.substr(0, whole.find(stop)));
            QCOMPARE(filter.stopped(), whole.find(stop) != std::string::npos);
        }
    }
};

LAMELLA_SUITE(StopFilterTest);
#include "stop_filter_test.moc"
