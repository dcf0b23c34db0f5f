#include "lab/compare_tool.h"
#include "lab/lab_page.h"
#include "lab/preference_tool.h"
#include "lab_rig.h"
#include "support/suite.h"

#include <QAbstractButton>
#include <QSlider>
#include <QThread>

#include <numbers>

using namespace lamella;

/// Compare and Preference, in the real window.
class LabTest : public QObject {
    Q_OBJECT

    static void verifyFits(const test::LabRig& rig) {
        QVERIFY2(rig.clipped().isEmpty(), qPrintable(rig.clipped().join('\n')));
        QCOMPARE(rig.window.size(), QSize(1280, 800));
    }

private slots:
    void compareOpensOnTheTwoSamplesAndFollowsTheChat() {
        test::LabRig rig("compare");
        const CompareState& state = rig.window.lab().compare().state();
        QVERIFY(state.result && state.result->setups.second.model->name == "Sample base");
        QVERIFY(rig.shown("compareTokens").contains(" cellar\n.\n<|im_end|>"));
        QVERIFY(rig.shown("compareDrift").contains("They first differ at Embedding"));
        verifyFits(rig);

        rig.send("Sort: pear, apple, mango, cherry, fig");
        rig.finish();
        QCOMPARE(state.comparison().tokens, rig.transcript().tokens);
        // "Here", ":", five words, four commas, "." and the end.
        QCOMPARE(state.summary.positions, 13U);
        QVERIFY(rig.shown("compareFigures").startsWith(preciseText(state.summary.meanKl, 3)));
        const BySide<Tokens>& goesOn = state.look->continuation;
        QVERIFY(state.summary.firstDifference == state.position && goesOn.first[0] != goesOn.second[0]);
        QCOMPARE(goesOn.first[0], rig.transcript().tokens[state.position + 1]);

        rig.clickText("compareTokens", "All tokens");
        QCOMPARE(state.summary.positions, rig.transcript().tokens.size());
        rig.clickText("compareTokens", "Here");
        QCOMPARE(state.look->drift->position, state.position);
        QVERIFY(rig.shown("compareChoices").contains("A goes on\nHere: apple, cherry"));
        verifyFits(rig);
    }

    void aRunBehindAnotherSaysThatItWaits() {
        test::LabRig rig("compare");
        const auto untilCancelled = [](const JobContext& job) {
            while (!job.progress.stop.stop_requested()) {
                QThread::msleep(1);
            }
            return true;
        };
        rig.bench.engine.compute("other", JobPace::Long, rig.bench.conversation.transcript(), &rig.window,
                                 untilCancelled, [](const auto&) {});
        rig.window.findChild<QAbstractButton*>("compareRun")->click();
        QTest::qWait(50);
        QCOMPARE(rig.status("compare"), "Comparing · waiting for other work");
        rig.bench.engine.cancel("other");
        rig.finish();
        QVERIFY(rig.window.lab().compare().state().result);
    }

    void compareAgainstItselfThenAnotherCacheAndExport() {
        test::LabRig rig("compare");
        const CompareState& state = rig.window.lab().compare().state();
        rig.choose("compareModel", {"The same model"});
        rig.finish();
        QVERIFY(rig.shown("compareFigures").startsWith("0.00\n") && state.summary.meanKl == 0);
        QVERIFY(rig.shown("compareDrift").contains("agree in every layer"));

        rig.pick("compareSource", "Plain text");
        rig.typeInto("compareText", "=1+1 <b>owl");
        rig.pick("compareCache", "q8_0");
        QVERIFY(state.summary.meanKl > 0 && rig.shown("compareSettings").contains("1 line differs"));
        verifyFits(rig);
        const QByteArray tokens = rig.exported("compareExport", "Each token", "a.csv");
        QCOMPARE(tokens.count("\r\n"), qsizetype(state.comparison().tokens.size() + 1));
        QVERIFY(tokens.contains(",\"'=\",") && !tokens.contains(",\"="));
        QVERIFY(rig.exported("compareExport", "The drift", "b.csv").contains("blocks.3.hook_resid_post"));
        QVERIFY(rig.exported("compareExport", "Picture as SVG", "a.svg").contains(">Configuration</text>"));
    }

    void onTheChatTheFirstModelHasItsEdits() {
        test::LabRig rig("compare");
        const CompareState& state = rig.window.lab().compare().state();
        rig.send("Repeat: owl, river, lamp");
        rig.bench.conversation.edits().apply(headEdit(2, 1));
        rig.choose("compareModel", {"The same model"});
        rig.finish();
        QVERIFY(state.summary.meanKl > 0 && rig.shown("compareSettings").contains("Edited\nyes\nno"));
        rig.clickText("compareTokens", "Here");
        QCOMPARE(state.look->drift->first->at, (TapId{Tap::Mixed, 2}));
        rig.pick("compareSource", "Plain text");
        QVERIFY(state.summary.meanKl == 0 && rig.status("compare").startsWith("Without the chat’s edits"));
    }

    void aModelIsSetAgainstACoarserCacheOnlyWhileItHasNoEdits() {
        const test::SampleCopy copy;
        test::LabRig rig("compare", copy.folder.path());
        rig.send("Repeat: owl, river, lamp");
        const auto secondCache = [&] {
            return rig.window.findChild<QWidget*>("compareCache")->property("currentText").toString();
        };
        QCOMPARE(secondCache(), "q8_0 cache");
        rig.bench.conversation.edits().apply(headEdit(2, 1));
        rig.finish();
        QCOMPARE(secondCache(), "The same cache");
        rig.pick("compareCache", "bf16");
        rig.send("Sort: 3, 1");
        QCOMPARE(secondCache(), "bf16 cache");
    }

    void aRefusalOrCancelLeavesTheToolAndTheChatWorking() {
        test::LabRig rig("compare");
        CompareTool& tool = rig.window.lab().compare();
        const test::SampleCopy other;
        QFile tokenizer(other.folder.filePath("tokenizer.json"));
        QVERIFY(tokenizer.open(QIODevice::ReadOnly));
        other.write("tokenizer.json", tokenizer.readAll().replace("<|begin|>", "<|other|>"));
        tool.prepare(other.folder.path());
        rig.finish();
        QVERIFY2(rig.status("compare").contains("different vocabularies: id 0"),
                 qPrintable(rig.status("compare")));

        tool.prepare("sample-base", QString("owl, ").repeated(300));
        rig.finish();
        QVERIFY(rig.status("compare").contains("holds 512"));

        tool.prepare("sample-base", "Sort: fig, apple");
        auto* button = rig.window.findChild<QAbstractButton*>("compareRun");
        QCOMPARE(button->text(), "Cancel");
        button->click();
        rig.finish();
        QVERIFY(!tool.state().result);
        rig.click("compareRun");
        rig.send("Sort: fig, apple");
        rig.finish();
        QVERIFY(tool.state().result);
        QCOMPARE(rig.transcript().messages.back().content, "Here: apple, fig.");
    }

    void modelsThatDoNotFitTogetherTakeTurnsWithTheChat() {
        test::LabRig rig("preference");
        rig.bench.opener.change([](SessionOptions& options) {
            options.device = "vulkan";
            options.gpuBytes = 7 * 1024 * 1024;
            options.context = 64;
        });
        rig.settle();
        CompareTool& tool = rig.window.lab().compare();
        tool.prepare("sample-base", "Sort: fig, apple");
        rig.finish();
        QVERIFY2(tool.state().result, qPrintable(rig.status("compare")));
        QCOMPARE(tool.state().result->loading, Loading::InTurn);
        rig.send("Sort: fig, apple");
        QCOMPARE(rig.transcript().tokens, tool.state().comparison().tokens);
    }

    void theCalculatorNeedsNoModelAndOpensOnTheExample() {
        test::LabRig rig("preference", test::WindowRig::noModel);
        const PreferenceTool& tool = rig.window.lab().preference();
        const QString overview = rig.shown("preferenceOverview");
        QVERIFY(overview.contains("0.2231\nloss, from 0.6931") && overview.contains("0.1 → 0.08"));
        QVERIFY(overview.contains("although the preferred answer became less likely"));
        verifyFits(rig);

        rig.typeInto("policyRejectedField", "0,08");
        QCOMPARE(tool.terms()->loss, std::numbers::ln2);
        for (const char* refused : {"0", "1", "nan", "a"}) {
            rig.typeInto("policyRejectedField", refused);
            QCOMPARE(tool.terms()->delta, 0.0);
        }
        QTest::keyClick(rig.window.findChild<QSlider*>("policyRejected"), Qt::Key_End);
        QTest::keyClick(rig.window.findChild<QSlider*>("calculatorBeta"), Qt::Key_End);
        QCOMPARE(std::exp(tool.terms()->policy.chosen) + std::exp(tool.terms()->policy.rejected), 1.0);
        QVERIFY(rig.shown("preferenceOverview").contains("above ln 2"));
        verifyFits(rig);
        rig.click("Back to the example");
        QVERIFY(rig.exported("preferenceExport", "The sums", "a.csv").contains(",0.22314355"));
    }

    void preferenceScoresBothAnswersAndBetaNeedsNoRun() {
        test::LabRig rig("preference");
        const PreferenceTool& tool = rig.window.lab().preference();
        rig.click("On your models");
        rig.finish();
        const DpoTerms first = tool.terms().value();
        QVERIFY(first.delta > 1 && rig.shown("preferenceChosenTokens").contains("Sum of 13"));
        verifyFits(rig);

        rig.typeInto("preferenceBetaField", "0.5");
        QCOMPARE(tool.terms()->margin, first.delta / 2);
        rig.click("Swap the two");
        rig.finish();
        QCOMPARE(tool.terms()->delta, -first.delta);
        QVERIFY(rig.exported("preferenceExport", "Each token", "a.csv").contains("\"rejected\",12,"));
        rig.choose("preferenceReference", {"The same model"});
        rig.finish();
        QCOMPARE(tool.terms()->loss, std::numbers::ln2);

        rig.send("Repeat: owl, fig");
        rig.click("From the chat");
        QVERIFY(!tool.terms());
        rig.typeInto("preferencePrompt", "Repeat: owl");
        QVERIFY(rig.status("preference").startsWith("Not yet scored"));
        rig.click("preferenceRun");
        rig.finish();
        QVERIFY(rig.shown("preferenceChosenTokens").contains("owl"));
        QVERIFY(rig.shown("preferenceRejectedTokens").endsWith("Sum of 1"));
    }
};

LAMELLA_SUITE(LabTest);
#include "lab_test.moc"
