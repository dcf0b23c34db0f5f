#include "lab/best_of_tool.h"
#include "lab/lab_page.h"
#include "lab_rig.h"
#include "support/suite.h"
#include "tools/job_strip.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

using namespace lamella;

/// Best of N, in the real window.
class BestOfPageTest : public QObject {
    Q_OBJECT

    static const BestOfState& stateOf(const test::LabRig& rig) { return *rig.window.lab().bestOf().state(); }

    static void verifyFitsUnderEachJudge(test::LabRig& rig) {
        for (const char* judge : {"By hand", "DPO reward", "Per token", "Likelihood"}) {
            rig.clickText("bestOfJudges", judge);
            QVERIFY2(rig.clipped().isEmpty(), qPrintable(rig.clipped().join('\n')));
        }
        QCOMPARE(rig.window.size(), QSize(1280, 800));
    }

private slots:
    void itOpensOnAnExampleWhoseJudgesDisagree() {
        test::LabRig rig("best-of");
        const BestOfState& state = stateOf(rig);
        QCOMPARE(state.answers().size(), 8U);
        QCOMPARE(state.rankings().size(), 3U);
        const std::uint32_t rewarded = state.rankingOf(Judge::Reward)->winner.value();
        QVERIFY(state.rankingOf(Judge::Likelihood)->winner != rewarded);
        QVERIFY(rig.shown("bestOfAnswers").contains("drawn"));
        verifyFitsUnderEachJudge(rig);
        rig.clickText("bestOfJudges", "DPO reward");
        QVERIFY(state.listed().front() == rewarded && state.selected() == rewarded);

        const std::string text = state.answers()[rewarded].text;
        rig.clickText("bestOfSelected", "Open as a chat");
        rig.finish();
        QCOMPARE(rig.transcript().messages.back().content, text);

        const std::uint32_t seed = state.settings().seed;
        rig.click("bestOfRun");
        rig.finish();
        QCOMPARE(stateOf(rig).settings().seed, seed + 8);
    }

    void picksByHandDecideThePairs() {
        test::LabRig rig("best-of");
        const BestOfState& state = stateOf(rig);
        rig.clickText("bestOfJudges", "By hand");
        rig.clickText("bestOfAnswers", "Pick as 1st");
        rig.clickText("bestOfAnswers", "Pick as 2nd");
        rig.clickText("bestOfAnswers", "1st");
        const std::uint32_t second = state.listed()[1];
        QCOMPARE(state.rankingOf(Judge::Hand)->winner, second);
        verifyFitsUnderEachJudge(rig);

        rig.clickText("bestOfJudges", "By hand");
        const QList<QByteArray> pairs =
            rig.exported("best-ofExport", "Chosen and rejected", "p.jsonl").trimmed().split('\n');
        QCOMPARE(pairs.size(), qsizetype(state.listed().size() - 1));
        const QJsonObject pair = QJsonDocument::fromJson(pairs.front()).object();
        QCOMPARE(pair["chosen"][0]["content"].toString().toStdString(), state.answers()[second].text);
        QCOMPARE(pair["prompt"][0]["content"].toString(), state.settings().prompt);
        QVERIFY(rig.exported("best-ofExport", "Answers and scores", "a.csv").contains("hand_place"));
        QVERIFY(rig.exported("best-ofExport", "Picture as PNG", "a.png").startsWith("\x89PNG"));

        rig.choose("bestOfReference", {"The same model"});
        QVERIFY(state.rankingOf(Judge::Reward) == nullptr && state.rankingOf(Judge::Hand) != nullptr);
        QVERIFY(rig.shown("bestOfJudges").contains("Choose a reference"));
    }

    void manyAnswersOrOneStillFit() {
        test::LabRig rig("best-of");
        for (const float temperature : {6.0F, 0.0F}) {
            rig.window.lab().bestOf().prepare({}, BestOfSettings{"<b>Sort</b> & =1", 64, temperature, 20});
            rig.finish();
            QCOMPARE(stateOf(rig).listed().size(), temperature == 0 ? 1U : 64U);
            verifyFitsUnderEachJudge(rig);
        }
        rig.window.lab().bestOf().prepare({}, BestOfSettings{QString("owl ").repeated(600)});
        rig.finish();
        QVERIFY(stateOf(rig).answers().size() == 64 && rig.status("bestOf").contains("context is full"));
    }

    void cancellingKeepsWhatWasWritten() {
        const test::SampleCopy endless;
        endless.forgetEndToken();
        test::LabRig rig("best-of", endless.folder.path());
        BestOfTool& tool = rig.window.lab().bestOf();
        connect(&tool, &BestOfTool::changed, &tool, [&] {
            if (tool.state()->isWriting() && !tool.state()->answers().front().tokens.empty()) {
                tool.findChild<JobStrip*>()->cancel();
            }
        });
        tool.prepare({}, BestOfSettings{"Sort: fig, pear", 40, 3, 400});
        rig.finish();
        QCOMPARE(stateOf(rig).answers().size(), Session::batchRows);
        QVERIFY(std::ranges::all_of(stateOf(rig).answers(), &SampledAnswer::isCutOff));
        QVERIFY(rig.shown("bestOfAnswers").contains("cut off"));
    }
};

LAMELLA_SUITE(BestOfPageTest);
#include "best_of_page_test.moc"
