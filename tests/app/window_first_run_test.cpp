#include "library_rig.h"
#include "support/suite.h"

#include "shell/launch.h"
#include "widgets/figures.h"

#include <QLabel>

#include <algorithm>

using namespace lamella;
using test::SampleCopy;
using test::SampleHub;
using test::shownText;
using test::WindowRig;

class WindowFirstRunTest : public QObject {
    Q_OBJECT

    static void start(WindowRig& rig, const QString& model = {}) {
        launch(rig.window, rig.bench, model);
        rig.settle();
        // The example is sent one turn of the event loop after the model opens.
        rig.settle();
    }

    static bool shows(const WindowRig& rig, const char* name) {
        return rig.window.findChild<QWidget*>(name)->isVisible();
    }

    static QString told(const WindowRig& rig) { return rig.window.findChild<QLabel*>("walkText")->text(); }

private slots:
    void itOpensOnAnAnsweredPromptBesideModelsToDownload() {
        const SampleHub hub;
        WindowRig rig(WindowRig::noModel);
        start(rig);
        QCOMPARE(rig.transcript().messages.back().content, "The blue key opens the cellar.");
        QVERIFY(rig.bench.inspector.inspection() && shows(rig, "blockDiagram"));
        const QWidget& strip = *rig.window.findChild<QWidget*>("firstSteps");
        QTRY_VERIFY_WITH_TIMEOUT(shownText(strip).contains("256.6 MiB\nFits"), 60'000);
        QVERIFY(hub.server.requests.empty());

        rig.click("SmolLM2 135M");
        QTRY_VERIFY_WITH_TIMEOUT(rig.notice().startsWith("SmolLM2 135M is ready"), 60'000);
        rig.click("SmolLM2 135M");
        rig.settle();
        QVERIFY(hub.holdsWeights(rig.bench.opener.current()->model->folder));
        rig.choose("model", {"Sample"});
        QVERIFY(!strip.isVisible());
    }

    void aLaterRunReopensTheUsersChatAndItsModelAndSendsNothing() {
        const SampleHub hub;
        hub.pull();
        WindowRig first("owner/name");
        first.send("Sort: 3, 1, 2");
        const Tokens tokens = first.transcript().tokens;
        const auto relaunch = [&](const QString& model, const std::function<void(const Workbench&)>& check) {
            Workbench bench(first.settings);
            MainWindow window(bench);
            launch(window, bench, model);
            QTRY_VERIFY_WITH_TIMEOUT(bench.opener.current(), 60'000);
            QCoreApplication::processEvents();
            QVERIFY(!bench.conversation.isReplying());
            QCOMPARE(bench.chats.names().size(), 1);
            check(bench);
        };
        QVERIFY(first.bench.chats.flush());
        relaunch({}, [&](const Workbench& bench) {
            QCOMPARE(bench.conversation.transcript()->tokens, tokens);
            QCOMPARE(bench.opener.recent(), QStringList({"owner/name"}));
        });
        relaunch("sample", [](const Workbench& bench) { QCOMPARE(bench.conversation.length(), 0U); });
        std::filesystem::remove_all(hub.repository());
        relaunch({}, [](const Workbench& bench) {
            QVERIFY(bench.opener.isOnSample());
            QCOMPARE(bench.conversation.shown()->messages.front().content, "Sort: 3, 1, 2");
        });
    }

    void theStripStaysAwayOnceHidden() {
        const SampleHub hub;
        WindowRig rig(WindowRig::noModel);
        start(rig);
        rig.click("More…");
        QVERIFY(shows(rig, "modelCard") && !shows(rig, "firstSteps"));
        rig.click("block");
        rig.click("Hide this strip");
        rig.window.offerFirstSteps();
        QVERIFY(!shows(rig, "firstSteps"));
    }

    void aNamedModelOpensWithAnEmptyChat() {
        const SampleHub hub;
        const SampleCopy other;
        WindowRig rig(WindowRig::noModel);
        start(rig, other.folder.path());
        QCOMPARE(rig.bench.conversation.length(), 0U);
        QVERIFY(!shows(rig, "firstSteps"));
    }

    void theTourWalksOneTokenToTheCacheOnItsOwnNumbers() {
        const SampleHub hub;
        WindowRig rig(WindowRig::noModel);
        rig.window.resize(1280, 800);
        start(rig);
        rig.click("Take the tour");
        const Selection& selection = rig.bench.selection;
        const auto token = selection.token();
        const auto next = [&](const char* subject) {
            rig.click("walkNext");
            rig.settle();
            const QWidget* widget = rig.window.findChild<QWidget*>(subject);
            QVERIFY(widget->isVisible() && shows(rig, "outline"));
            QVERIFY(rig.window.findChild<QWidget*>("outline")->geometry().contains(
                widget->mapTo(&rig.window, widget->rect().center())));
        };
        QVERIFY(shows(rig, "outline"));
        next("blockDiagram");
        QVERIFY(selection.step() == Step::Input && told(rig).contains("192 numbers"));
        next("blockDetail");
        next("blockDetail");
        QVERIFY(selection.step() == Step::Attention);
        for (const std::uint32_t head : {0U, 4U}) {
            rig.bench.selection.setHead(head);
            const auto weights =
                rig.bench.inspector.inspection()->trace.at(Tap::Pattern, selection.layer()).row(head);
            const auto most = std::ranges::max_element(weights);
            QVERIFY2(told(rig).contains("puts " + percentText(*most)) &&
                         told(rig).contains(QString("position %1,").arg(most - weights.begin())),
                     qPrintable(told(rig)));
        }
        next("blockDetail");
        next("blockDetail");
        next("runningCache");
        QVERIFY2(told(rig).contains("2 × 4 layers × 2 KV heads × 32 numbers, which in f16 is 1 KiB"),
                 qPrintable(told(rig)));
        next("formula");
        QVERIFY(told(rig).contains("512 tokens takes 512 KiB") &&
                told(rig).contains("128 KiB a token and 16 GiB"));
        next("why");
        QVERIFY(told(rig).startsWith("The Why page"));
        QCOMPARE(selection.token(), token);
        QCOMPARE(rig.window.size(), QSize(1280, 800));
        rig.click("Done");
        QVERIFY(!shows(rig, "walkthrough") && !shows(rig, "outline") && shows(rig, "firstSteps"));
    }

    void theTourKeepsTheUsersChatSurvivesItsEndAndCanBeSkipped() {
        const SampleHub hub;
        WindowRig rig;
        rig.send("Sort: 3, 1, 2");
        const Tokens tokens = rig.transcript().tokens;
        rig.choose("Alt+H", {"Take the tour"});
        QCOMPARE(rig.transcript().tokens, tokens);
        QVERIFY(told(rig).startsWith("The model reads"));
        rig.bench.conversation.startNew();
        rig.click("walkNext");
        rig.settle();
        QVERIFY(told(rig).contains("Send a message"));
        rig.click("Skip the tour");
        QVERIFY(!shows(rig, "walkthrough") && !shows(rig, "outline"));
        rig.choose("Alt+H", {"Take the tour"});
        QVERIFY(told(rig).startsWith("The model reads"));
    }

    void theTourOutlinesTheUsersPagesAfterALessonHasMadeItsOwn() {
        const SampleHub hub;
        WindowRig rig;
        rig.send("Sort: 3, 1, 2");
        rig.click("guide");
        rig.click("check-token");
        rig.choose("Alt+H", {"Take the tour"});
        for (int stop = 0; stop < 8; ++stop) {
            QVERIFY2(shows(rig, "outline"), qPrintable(told(rig)));
            rig.click("walkNext");
            rig.settle();
        }
    }
};

LAMELLA_SUITE(WindowFirstRunTest);
#include "window_first_run_test.moc"
