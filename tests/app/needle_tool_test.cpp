#include "lab_rig.h"
#include "support/suite.h"

#include "lab/lab_page.h"
#include "lab/needle_tool.h"
#include "shell/theme.h"

#include <QAbstractButton>

#include <numeric>

using namespace lamella;

class NeedleToolTest : public QObject {
    Q_OBJECT

    static NeedleTool& toolOf(const test::LabRig& rig) { return rig.window.lab().needle(); }

    static NeedleTally tallyOf(const test::LabRig& rig) {
        return toolOf(rig).view().results.tally(toolOf(rig).view().grid);
    }

    static void run(test::LabRig& rig) {
        rig.click("needleRun");
        QTRY_VERIFY_WITH_TIMEOUT(!toolOf(rig).isBusy(), 120'000);
    }

    /// The chat then has the cell's tokens, and its replay gives the ranked head the same attention.
    static void verifyItOpensAsAChat(test::LabRig& rig) {
        const NeedleView& view = toolOf(rig).view();
        const NeedleResult result = *view.results.find(view.selected);
        rig.clickText("needleCell", "Open as a chat");
        QVERIFY(rig.transcript().messages.back().content.ends_with(result.story.lead + result.reply));
        const Inspection& inspection = *rig.bench.inspector.inspection();
        QCOMPARE(inspection.trace.position, result.promptTokens - 1);
        const Selection& selection = rig.bench.selection;
        const auto fact = inspection.trace.at(Tap::Pattern, selection.layer())
                              .row(selection.head())
                              .first(result.facts[0].end)
                              .subspan(result.facts[0].begin);
        QVERIFY(std::abs(std::accumulate(fact.begin(), fact.end(), 0.0) - result.heads[0].share) < 1e-2);
    }

private slots:
    void cleanup() { applyTheme(true); }

    void itRunsPastTheTrainedLengthAndACellOpens() {
        test::LabRig rig("needle");
        rig.send(test::story);
        const QString former = rig.bench.conversation.fileName();
        rig.typeInto("needleLengths", "128, 512, 768");
        rig.pick("needleTrials", "2");
        QVERIFY2(rig.status("needle").contains("Prompts: 30") &&
                     rig.status("needle").contains("context to 768"),
                 qPrintable(rig.status("needle")));
        run(rig);
        QCOMPARE(tallyOf(rig).asked, 30U);
        QCOMPARE(rig.bench.conversation.context(), 768U);
        QCOMPARE(rig.bench.conversation.fileName(), former);
        QVERIFY(rig.shown("needleMap").contains("trained to 512"));
        QCOMPARE(rig.clipped().join('\n'), QString());
        QCOMPARE(rig.exported("needleExport", "Every answer", "needle.csv").count('\n'), 31);

        verifyItOpensAsAChat(rig);
        const NeedleView& view = toolOf(rig).view();
        const NeedleHead second = view.results.find(view.selected)->heads[1];
        rig.clickText("needleCell", QString("%1.%2").arg(second.layer).arg(second.head));
        QVERIFY(!toolOf(rig).isVisible());
        QCOMPARE(std::pair(rig.bench.selection.layer(), rig.bench.selection.head()),
                 std::pair(second.layer, second.head));
        rig.bench.chats.flush();
        QCOMPARE(rig.bench.chats.names().size(), 2);
    }

    void aModelWithNoTemplateContinuesTheText() {
        const test::SampleCopy copy;
        copy.remove("chat_template.jinja");
        test::LabRig rig("needle", copy.folder.path());
        rig.typeInto("needleLengths", "128");
        run(rig);
        verifyItOpensAsAChat(rig);
        QVERIFY(rig.transcript().isCompletion);
    }

    void aCancelledRunKeepsItsAnswersAndGoesOn() {
        test::LabRig rig("needle");
        rig.typeInto("needleLengths", "256, 512");
        const auto cancelling = connect(&toolOf(rig), &NeedleTool::changed, this, [&] {
            if (toolOf(rig).isBusy() && tallyOf(rig).asked == 3) {
                rig.window.findChild<QAbstractButton*>("needleRun")->click();
            }
        });
        run(rig);
        disconnect(cancelling);
        QCOMPARE(tallyOf(rig).asked, 3U);
        QVERIFY(rig.status("needle").contains(QString("Prompts: %1 ").arg(tallyOf(rig).planned - 3)));
        run(rig);
        QCOMPARE(tallyOf(rig).asked, tallyOf(rig).planned);

        rig.bench.opener.change([](SessionOptions& options) { options.kvType = DType::Q8_0; });
        rig.settle();
        QCOMPARE(tallyOf(rig).asked, 0U);
    }

    void aMistakeIsNamedAndTheLargestGridFits() {
        applyTheme(false);
        test::LabRig rig("needle");
        rig.typeInto("needleLengths", "1,024");
        QVERIFY(rig.status("needle").contains("'1' is not a length"));
        rig.typeInto("needleLengths", "48");
        rig.pick("needleFacts", "Two");
        QVERIFY(rig.status("needle").contains("too short"));
        rig.typeInto("needleLengths", "128 130 132 134 136 138 140 142 144 146 148 150 152 154 156 160");
        rig.pick("needleDepths", "0%, 10%");
        rig.pick("needleTrials", "1");
        run(rig);
        QCOMPARE(tallyOf(rig).asked, 176U);
        QCOMPARE(rig.clipped().join('\n'), QString());
    }
};

LAMELLA_SUITE(NeedleToolTest);
#include "needle_tool_test.moc"
