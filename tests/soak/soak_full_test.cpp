#include "live_heap.h"
#include "soak.h"
#include "support/suite.h"

#include <QDebug>
#include <QDesktopServices>
#include <QUrl>

#include <algorithm>
#include <array>

using namespace lamella;

class SoakTest : public QObject {
    Q_OBJECT

    /// After each of the last rounds of actions. Those before are the warm-up.
    using Rests = std::array<test::Holdings, 4>;

    /// The median of the last three rounds, because a leak grows in every round and a part that is built on
    /// first use in only one.
    static qsizetype usualGrowth(const Rests& rests, const QString& key) {
        std::array<qsizetype, 3> steps{};
        auto later = rests.rbegin();
        for (qsizetype& step : steps) {
            step = later[0].value(key) - later[1].value(key);
            ++later;
        }
        std::ranges::sort(steps);
        return steps[1];
    }

    static constexpr std::array schemes{"file", "http", "https"};
    QTemporaryDir home_;

public slots:
    void ignoreUrl(const QUrl&) {}

private slots:
    /// Nothing outside this test's own folders is in reach: no network, store of models, trash or GPU.
    void initTestCase() {
        for (const char* name : {"HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "HF_HOME",
                                 "HF_HUB_CACHE", "OLLAMA_MODELS"}) {
            qputenv(name, home_.path().toUtf8());
        }
        qputenv("HF_HUB_OFFLINE", "1");
        qputenv("VK_DRIVER_FILES", home_.filePath("none.json").toUtf8());
        QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
        // Qt says these of every menu with no display, and of random bytes in a script that no font has.
        static const QtMessageHandler log = qInstallMessageHandler(
            [](QtMsgType type, const QMessageLogContext& context, const QString& text) {
                if (!text.startsWith("This plugin does not support") && !text.contains("OpenType support")) {
                    log(type, context, text);
                }
            });
        for (const char* scheme : schemes) {
            QDesktopServices::setUrlHandler(scheme, this, "ignoreUrl");
        }
    }

    void cleanupTestCase() {
        for (const char* scheme : schemes) {
            QDesktopServices::unsetUrlHandler(scheme);
        }
    }

    void theHeapsCountSeesWhatLibrariesAllocate() {
        const test::LiveHeap before = test::liveHeap();
        {
            const QByteArray small(10'000, 'a');
            const QByteArray large(1'000'000, 'b');
            const test::LiveHeap held = test::liveHeap();
            QCOMPARE((held.inSmallBlocks - before.inSmallBlocks) / 1000, 10);
            QCOMPARE((held.inLargeBlocks - before.inLargeBlocks) / 10'000, 100);
        }
        QCOMPARE(test::liveHeap().inLargeBlocks, before.inLargeBlocks);
    }

    void randomActionsLeaveNothingBehind() {
        test::Soak soak(qEnvironmentVariableIntValue("LAMELLA_SOAK_SEED"));
        const int rounds = std::max(6, qEnvironmentVariableIntValue("LAMELLA_SOAK_ROUNDS"));
        Rests rests;
        for (int round = 0; round < rounds; ++round) {
            soak.run(500);
            std::shift_left(rests.begin(), rests.end(), 1);
            const test::Holdings& held = rests.back() = soak.rest();
            QVERIFY(!QTest::currentTestFailed());
            qInfo("At rest: %lld KiB of live heap, %lld in small blocks", held[test::allBlocks],
                  held[test::smallBlocks]);
        }
        qInfo() << soak.controlsUsed() << "kinds of control;" << soak.tally();
        QCOMPARE_GE(soak.controlsUsed(), 200);
        for (const QString& event : soak.tally().keys()) {
            QVERIFY2(soak.tally()[event] > 0, qPrintable("there were no " + event));
        }
        for (const QString& key : rests.back().keys()) {
            const qsizetype most = key == test::allBlocks ? 16 * 1024 : key == test::smallBlocks ? 1024 : 60;
            const qsizetype growth = usualGrowth(rests, key);
            QVERIFY2(growth <= most, qPrintable(QString("%1: %2 more in a round").arg(key).arg(growth)));
        }
    }
};

LAMELLA_SUITE(SoakTest);
#include "soak_full_test.moc"
