#include "lab/compare_tool.h"
#include "lab/lab_page.h"
#include "lab_rig.h"
#include "library_rig.h"
#include "support/suite.h"

#include <QAbstractButton>

#include <algorithm>

using namespace lamella;
using test::LibraryRig;
using test::SampleHub;
using test::shownText;
using test::story;

class WindowDownloadTest : public QObject {
    Q_OBJECT

    static void awaitHalf(const SampleHub& hub, LibraryRig& rig) {
        const auto hasHalf = [&] {
            const Download* download = rig.bench.opener.downloads().find("owner/name");
            std::error_code absent;
            return download != nullptr && download->done > 0 &&
                   std::filesystem::file_size(hub.partialWeights(), absent) ==
                       std::size_t(hub.weights.size() / 2);
        };
        QVERIFY(QTest::qWaitFor(hasHalf, 60'000));
    }

    static void awaitNotice(const LibraryRig& rig, const QString& start) {
        QVERIFY2(QTest::qWaitFor([&] { return rig.notice().startsWith(start); }, 60'000),
                 qPrintable(rig.notice()));
    }

private slots:
    void oneClickDownloadsARecommendedModelAndLeavesTheOpenOneAlone() {
        const SampleHub hub;
        LibraryRig rig;
        rig.clickButtonOf("SmolLM2 135M");
        awaitNotice(rig, "SmolLM2 135M is ready");
        QVERIFY(rig.row("SmolLM2 135M").endsWith("Open"));
        QVERIFY(rig.bench.opener.isOnSample());
        QVERIFY(hub.server.requests.front().target.startsWith("/HuggingFaceTB/SmolLM2-135M-Instruct/"));
        rig.click("Open it");
        rig.settleLibrary();
        QVERIFY(hub.holdsWeights(rig.bench.opener.current()->model->folder));
        QVERIFY(rig.row("SmolLM2 135M").endsWith("In use"));
        QVERIFY(rig.settings.allKeys().filter("downloads").isEmpty());
    }

    void theLabSaysThatItIsDownloadingItsSecondModel() {
        SampleHub hub;
        hub.stall();
        test::LabRig rig("compare");
        rig.window.lab().compare().prepare("owner/name");
        QTRY_VERIFY_WITH_TIMEOUT(rig.status("compare").startsWith("Downloading owner/name"), 60'000);
    }

    void theModelWorksMeanwhileAndACancelledDownloadResumesAfterARestart() {
        SampleHub hub;
        hub.stall();
        LibraryRig rig;
        rig.search("https://huggingface.co/owner/name");
        const auto* tab = rig.window.findChild<QAbstractButton*>("library");
        const QSize idleSize = tab->sizeHint();
        rig.clickButtonOf("name");
        awaitHalf(hub, rig);
        QVERIFY2(rig.row("name").contains(" of 2.") && rig.row("name").endsWith("Cancel"),
                 qPrintable(rig.row("name")));
        QVERIFY(tab->toolTip().startsWith("Downloading: "));
        QCOMPARE(tab->sizeHint(), idleSize);
        rig.send(story);
        QVERIFY(rig.transcript().messages.back().content.find("cellar") != std::string::npos);
        QVERIFY(rig.bench.inspector.inspection());
        rig.clickButtonOf("name");
        QVERIFY(rig.row("name").contains("Cancelled at ") && rig.row("name").endsWith("Resume"));
        QCOMPARE(tab->toolTip(), "");
        QCOMPARE(rig.notice(), "");

        Downloads later(rig.settings);
        QCOMPARE(later.find("owner/name")->done, rig.bench.opener.downloads().find("owner/name")->done);
        hub.server.tamper = nullptr;
        later.start("owner/name");
        QTRY_VERIFY_WITH_TIMEOUT(later.all().empty(), 60'000);
        QCOMPARE(hub.server.requests.back().headers["range"],
                 "bytes=" + QByteArray::number(hub.weights.size() / 2) + '-');
        QVERIFY(hub.holdsWeights(hub.locate()));
    }

    void aDownloadToOpenGoesOnWhenTheUserTurnsToSomethingElse() {
        SampleHub hub;
        hub.stall();
        LibraryRig rig;
        rig.bench.opener.open("owner/name");
        awaitHalf(hub, rig);
        QCOMPARE(rig.window.chat().work().accessibleName(), "Downloading name");
        rig.choose("settings", {"Exact"});
        QVERIFY(rig.bench.opener.isOnSample() && rig.bench.opener.options().exact);
        QCOMPARE(rig.titles().front(), "name");
        QVERIFY(rig.row("name").endsWith("Cancel"));

        rig.bench.opener.open("owner/name");
        QCOMPARE(rig.window.chat().work().accessibleName(), "Downloading name");
        rig.bench.opener.cancel();
        QVERIFY(!rig.bench.opener.isOpening());
        hub.server.tamper = nullptr;
        rig.clickButtonOf("name");
        awaitNotice(rig, "name is ready");
    }

    void discardingFreesTheDisk() {
        SampleHub hub;
        hub.stall();
        LibraryRig rig;
        rig.search("owner/name");
        rig.press(Qt::Key_Return);
        awaitHalf(hub, rig);
        rig.click("cardAction");
        rig.click("Discard");
        QTRY_VERIFY_WITH_TIMEOUT(!std::filesystem::exists(hub.partialWeights()), 60'000);
        QVERIFY(rig.row("name").endsWith("Download"));
        QVERIFY(Downloads(rig.settings).all().empty());
    }

    void aFailureSaysWhyAndCanBeTriedAgain() {
        SampleHub hub;
        hub.server.tamper = [](const auto&, test::HubReply& reply) {
            reply = {403, {{"X-Error-Code", "GatedRepo"}}};
        };
        LibraryRig rig;
        rig.search("owner/name");
        rig.clickButtonOf("name");
        awaitNotice(rig, "Could not download name");
        QVERIFY(shownText(rig.card).contains("Accept its terms"));
        QVERIFY(Downloads(rig.settings).all().empty());
        hub.server.tamper = nullptr;
        rig.click("Retry");
        awaitNotice(rig, "name is ready");
    }

    void closingInMidDownloadKeepsWhatHasArrived() {
        SampleHub hub;
        hub.stall();
        {
            LibraryRig rig;
            rig.bench.opener.open("owner/name");
            awaitHalf(hub, rig);
        }
        QCOMPARE(std::filesystem::file_size(hub.partialWeights()), std::size_t(hub.weights.size() / 2));
    }
};

LAMELLA_SUITE(WindowDownloadTest);
#include "window_download_test.moc"
