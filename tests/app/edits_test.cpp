#include "chat_rig.h"
#include "edits_rig.h"
#include "support/suite.h"

#include "why/edits/prediction_card.h"

#include <QSignalSpy>
#include <QTextEdit>

#include <random>

using namespace lamella;
using test::EditsRig;
using test::story;

class EditsWindowTest : public QObject {
    Q_OBJECT

    static std::vector<float> logitsOnShow(const test::WindowRig& rig) {
        const std::span<const float> logits = rig.bench.inspector.inspection()->trace.at(Tap::Logits).values;
        return {logits.begin(), logits.end()};
    }

    static bool showsBar(const test::WindowRig& rig) {
        return rig.window.findChild<QWidget*>("editBar")->isVisible();
    }

private slots:
    void aClickSwitchesAPartOffAndBothSidesShow() {
        EditsRig rig;
        rig.ask(story);
        const std::string reply = rig.transcript().messages.back().content;
        const Candidate likeliestBefore = likeliest(logitsOnShow(rig), 1).front();
        rig.click("editsTab");
        rig.rest();
        QVERIFY(!showsBar(rig) && rig.textOf("editedPrediction").contains("Nothing is edited yet"));

        rig.clickHint("switchboard", "Click for: Layer 3 off");
        QVERIFY(rig.edits().list() == ModelEdits{layerEdit(3)});
        const PredictionShift* shift = static_cast<PredictionCard&>(rig.canvas("editedPrediction")).shift();
        QCOMPARE(shift->likeliestBefore.before, likeliestBefore.probability);
        QCOMPARE(shift->likeliestAfter.after, likeliest(logitsOnShow(rig), 1).front().probability);
        QVERIFY(shift->divergence > 0.1);
        QCOMPARE(rig.textOf("replyBefore").toStdString(), reply);
        const std::string edited = rig.textOf("replyAfter").toStdString();
        QVERIFY(edited != reply);
        QCOMPARE(rig.transcript().messages.back().content, reply);

        const std::string table = static_cast<PredictionCard&>(rig.canvas("editedPrediction")).table().text();
        QVERIFY(table.find(fmt::format("\",{},", likeliestBefore.probability)) != std::string::npos);

        rig.click("keepEditedReply");
        rig.rest();
        QVERIFY(rig.transcript().messages.back().content.starts_with(edited));
        QCOMPARE(rig.transcript().notes.back().branches, 2U);
        QVERIFY(remarkOn(rig.transcript().notes.back(), false).contains("with edits"));
        for (const char* page : {"block", "memory", "lab", "library"}) {
            rig.click(page);
            QVERIFY(showsBar(rig) && rig.textOf("editChips").contains("Layer 3 off"));
        }
        rig.click("Before and after");
        QVERIFY(rig.canvas("editedPrediction").isVisible());
    }

    void resultsGoWithTheirBranchAndTheirArithmetic() {
        EditsRig rig;
        rig.ask(story);
        const auto word = static_cast<std::uint32_t>(rig.transcript().turns.back().contentBegin + 1);
        rig.bench.inspector.pick(word);
        rig.show("edits");
        const auto isShaded = [&] { return rig.textOf("switchboard").contains("more likely without it"); };
        const auto tryEach = [&] {
            rig.click("ablationsRun");
            rig.rest();
            return isShaded();
        };
        const auto useCache = [&](DType type) {
            rig.bench.opener.change([type](SessionOptions& options) { options.kvType = type; });
            rig.rest();
        };
        QVERIFY(tryEach());
        rig.bench.conversation.branch(word, rig.transcript().tokens[word] + 1);
        rig.bench.conversation.stop();
        rig.rest();
        QVERIFY(rig.bench.selection.token() == word - 1 && !isShaded());

        QVERIFY(tryEach());
        rig.edits().apply(headEdit(0, 0));
        rig.rest();
        QVERIFY(isShaded());
        const QSignalSpy rewrites(rig.window.findChild<QWidget*>("replyPairRun")->parent(),
                                  SIGNAL(runningChanged()));
        useCache(DType::Q8_0);
        QVERIFY(!isShaded() && !rewrites.empty());

        rig.click("steerTab");
        rig.edits().apply(steeringEdit(1, "owl", "fig", 1));
        useCache(DType::F16);
        QTRY_VERIFY(rig.textOf("steering").contains("of the residual’s length"));
    }

    void anyWayBackGivesTheVerySameLogits() {
        EditsRig rig;
        rig.ask(story);
        rig.clickToken(rig.bench.conversation.length() - 2);
        rig.show("edits");
        const std::vector<float> original = logitsOnShow(rig);
        const std::array choices{headEdit(3, 1),          neuronEdit(1, 5, 40),
                                 feedForwardEdit(0, 0.5), steeringEdit(1, "owl", "fig", 1),
                                 hidingEdit({0, 1}),      windowEdit(8, 1)};
        std::mt19937 random(4);
        for (int round = 0; round < 6; ++round) {
            for (int step = 0; step <= round % 3; ++step) {
                rig.edits().apply(choices.at((round + 2 * step) % choices.size()));
                random() % 2 == 0 ? rig.rest() : QCoreApplication::processEvents();
            }
            rig.rest();
            QVERIFY(logitsOnShow(rig) != original);
            round % 3 == 0 ? rig.press(Qt::Key_Z, Qt::ControlModifier) : rig.click("Remove all");
            rig.rest();
            QVERIFY(!showsBar(rig) && logitsOnShow(rig) == original);
        }
        rig.click("Bring the edits back");
        QCOMPARE(rig.edits().list().size(), 3U);
        QCOMPARE(rig.notice(), QString());
        rig.clickHint("editChips", "Remove this edit");
        rig.click("Undo");
        rig.click("Redo");
        QCOMPARE(rig.edits().list().size(), 2U);
    }

    void editsAreSavedWithTheirChatAlone() {
        test::ChatRig first;
        first.send(story);
        const ModelEdits edits{headEdit(2, 3, -1), steeringEdit(1, "<b>owl & co", "fig", 2)};
        first.chat().edits().replace(edits);
        first.settle();
        test::ChatRig second;
        second.openSaved(test::bytesOfFile(first.savedPath()));
        second.settle();
        QVERIFY(showsBar(second) && second.bench.inspector.inspection()->edits == edits);
        QVERIFY(!second.chat().edits().canUndo());
        second.chat().startNew();
        QVERIFY(!showsBar(second) && second.transcript().edits.empty());
    }

    void anEditStopsAReplyAndARefusedOneChangesNothing() {
        const test::SampleCopy endless;
        endless.forgetEndToken();
        test::ChatRig rig(endless.folder.path());
        rig.type(story);
        rig.press(Qt::Key_Return);
        rig.chat().edits().apply(headEdit(9, 0));
        QVERIFY(rig.chat().isReplying() && rig.notice().contains("no layer 9") && !showsBar(rig));
        rig.chat().edits().apply(headEdit(0, 0));
        QVERIFY(!rig.chat().isReplying() && rig.transcript().notes.back().writing->edits.empty());
    }

    void theFormsMakeEachKindOfEditAndFitBothThemes() {
        EditsRig rig;
        rig.ask(story);
        rig.show("edits");
        rig.click("ablationsRun");
        rig.rest();
        rig.fill("scaledLayer", "2");
        rig.fill("scaledUnit", "4");
        rig.fill("scaleFactor", "2");
        QCOMPARE(rig.clipped().join('\n'), QString());

        applyTheme(false);
        rig.click("steerTab");
        rig.fill("steerTowards", "tiger");
        rig.fill("steerStrength", "3");
        QTRY_VERIFY(rig.textOf("steering").contains("of the residual’s length"));
        QCOMPARE(rig.clipped().join('\n'), QString());

        applyTheme(true);
        rig.click("hideTab");
        rig.click("Keep the last");
        rig.fill("windowSize", "16");
        const QString captions = QString::fromStdString(captionOf(rig.edits().list()));
        QVERIFY2(captions.startsWith("Head 2.4 × 2; Layer 2 steered × 3 to “tiger”") &&
                     captions.endsWith("; Window of 16 and the first 4"),
                 qPrintable(captions));
        // A token takes 1 KiB, and the next one sees 15 rows and the first 4.
        QVERIFY(rig.textOf("hiding").contains(QString("%1 KiB").arg(rig.bench.conversation.length() - 19)));
        QCOMPARE(rig.clipped().join('\n'), QString());
        QCOMPARE(rig.window.size(), QSize(1280, 800));
    }

    void patchingFillsItsMapsAndLeadsToTheBlockPage() {
        EditsRig rig;
        rig.click("patchTab");
        rig.rest();
        QVERIFY2(rig.textOf("patchingStatus").contains("click a cell"),
                 qPrintable(rig.textOf("patchingStatus")));
        QVERIFY(rig.textOf("patchDetail").startsWith("Open on the Block page\nHead "));
        for (const auto& [name, word] :
             {std::pair("cleanPrompt", "cellar"), std::pair("corruptPrompt", "tower")}) {
            const auto* prompt = rig.window.findChild<QTextEdit*>(name);
            QVERIFY2(prompt->viewport()->rect().contains(
                         prompt->cursorRect(prompt->document()->find(word)).center()),
                     name);
        }
        rig.clickCaption("patchMaps", "FFN");
        rig.clickHint("patchMaps", "FFN 1 at token 20");
        QVERIFY(rig.textOf("patchDetail").contains("FFN 1 at token 20"));
        QCOMPARE(rig.clipped().join('\n'), QString());
        rig.clickCaption("patchDetail", "Open on the Block page");
        QVERIFY(rig.bench.selection.token() == 20U && rig.bench.selection.layer() == 1);
        QVERIFY(rig.canvas("blockDetail").isVisible() && rig.transcript().isCompletion);
        rig.bench.conversation.startNew();
        QVERIFY(!rig.transcript().isCompletion);

        rig.click("why");
        rig.fill("corruptPrompt", "The red key");
        QVERIFY(rig.textOf("patchingStatus").contains("the corrupted one 4"));
        QVERIFY(rig.textOf("patchMaps").contains("Give two prompts"));
    }
};

LAMELLA_SUITE(EditsWindowTest);
#include "edits_test.moc"
