#include "block_rig.h"
#include "why_rig.h"

#include "analysis/head_scores.h"
#include "analysis/statistics.h"
#include "support/suite.h"
#include "tools/job_strip.h"
#include "why/why_parts.h"
#include "widgets/figures.h"
#include "widgets/token_text.h"

#include <QAbstractButton>
#include <QApplication>
#include <QFileDialog>
#include <QLineEdit>
#include <QSlider>
#include <QThreadPool>

using namespace lamella;

class WhyPageTest : public QObject {
    Q_OBJECT

    static std::uint32_t strongestHead(const WhyState& state) {
        return furthest(headPushesOf(state.model(), state.trace(), state.attribution()).pushes, 1).front();
    }
    static bool showsBlock(const test::WhyRig& rig) {
        return rig.window.findChild<BlockPage*>()->isVisible();
    }
    static QString exported(test::WhyRig& rig, const QString& tool, const QString& item,
                            const QString& name) {
        rig.choose(tool + "Export", {item});
        auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget());
        dialog->findChild<QLineEdit*>()->setText(rig.folder.filePath(name));
        static_cast<QDialog*>(dialog)->accept();
        QThreadPool::globalInstance()->waitForDone();
        rig.settle();
        QFile file(rig.folder.filePath(name));
        return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
    }

private slots:
    void initTestCase() { QApplication::setAttribute(Qt::AA_DontUseNativeDialogs); }

    void itInvitesUntilATokenIsSelectedAndAgainInANewChat() {
        test::WhyRig rig;
        for (const char* tool : {"lens", "flow", "attribution"}) {
            rig.show(tool);
            QVERIFY(rig.shown().contains("Ask why it wrote a word"));
        }
        rig.ask(test::story);
        QVERIFY(rig.shown().contains("What pushed it"));
        rig.show("flow");
        rig.press(Qt::Key_N, Qt::ControlModifier);
        rig.finish();
        QVERIFY(rig.shown().contains("Ask why it wrote a word"));
    }

    void theSumOnShowIsTheLogitOrTheGap() {
        test::WhyRig rig;
        rig.ask(test::story);
        const std::span<const float> logits = rig.state().trace().at(Tap::Logits).values;
        const TokenId target = rig.state().goal().target;
        QCOMPARE(rig.shown().value(rig.shown().indexOf("the logit") - 1), figureText(logits[target]));

        rig.click("whyAgainst");
        auto* search = QApplication::activePopupWidget()->findChild<QLineEdit*>();
        QTest::keyClicks(search, "opens");
        QTest::keyClick(search, Qt::Key_Return);
        rig.finish();
        const TokenId against = rig.state().goal().against.value();
        QCOMPARE(rig.state().model().tokenizer.piece(against), " opens");
        QCOMPARE(rig.shown().value(rig.shown().indexOf("the lead") - 1),
                 figureText(logits[target] - logits[against]));
        QVERIFY(std::abs(rig.shown().value(rig.shown().indexOf("rounding") - 1).toDouble()) < 0.1);

        rig.bench.selection.moveToken(-1);
        rig.finish();
        QVERIFY(!rig.state().goal().against);

        // The first token on offer is the runner-up, and not the target itself.
        rig.click("whyAgainst");
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Down);
        QTest::keyClick(QApplication::activePopupWidget()->findChild<QLineEdit*>(), Qt::Key_Return);
        QCOMPARE(rig.state().goal().against, likeliest(rig.state().trace().at(Tap::Logits).values, 2)[1].id);
    }

    void aHeadsSourceAndANeuronOpenOnTheBlockPage() {
        test::WhyRig rig;
        rig.ask(test::story);
        const Selection& selection = rig.bench.selection;
        rig.clickAt(rig.placeOfHint("Layer 1, head 2 adds"));
        QVERIFY(rig.shown().contains("Layer 1, head 2") && !showsBlock(rig));
        const QPoint firstRow = rig.placeOf("Attention") + QPoint(0, 20);
        const QString hint = rig.view().hintAt(firstRow).text;
        rig.doubleClickAt(firstRow);
        QVERIFY(showsBlock(rig) && selection.layer() == 1 && selection.head() == 2 &&
                selection.step() == Step::Attention);
        QVERIFY(hint.startsWith(QString("Position %1,").arg(selection.source().value())));

        rig.click("why");
        rig.clickAt(rig.placeOfHint("Layer 0’s FFN adds"));
        const WhyState& state = rig.state();
        const std::uint32_t neuron =
            strongest(neuronPushesOf(state.model(), state.trace(), state.attribution(), 0), 1)[0];
        rig.clickAt(rig.placeOf("Activation") + QPoint(0, 20));
        rig.clickAt(rig.placeOf("Open on the Block page"));
        QVERIFY(showsBlock(rig) && selection.layer() == 0 && selection.step() == Step::FeedForward);
        rig.window.grab();
        QVERIFY(test::shownText(rig.window)
                    .contains(QString::fromStdString(nameOf(TraceCell{{Tap::Activation, 0}, 0, neuron}))));
    }

    void oneClickSwitchesTheStrongestHeadOffAndAnotherOn() {
        test::WhyRig rig;
        rig.ask(test::story);
        const QStringList before = rig.shown();
        const std::uint32_t heads = rig.state().spec().heads;
        const std::uint32_t best = strongestHead(rig.state());
        QTest::mouseClick(&rig.view(), Qt::LeftButton, {}, rig.placeOf("Switch off"));
        QCOMPARE(rig.bench.conversation.edits().list(), ModelEdits{headEdit(best / heads, best % heads)});
        rig.show("attribution");
        QVERIFY(rig.shown().contains("off") &&
                rig.shown().contains("This head is switched off, so it adds nothing."));
        rig.clickAt(rig.placeOf("Switch on"));
        QCOMPARE(rig.shown(), before);
    }

    void theLensFillsItsColumnsAndEachCellLeadsToItsBlock() {
        test::WhyRig rig;
        rig.ask(test::story);
        rig.show("lens");
        const std::uint32_t position = rig.state().trace().position;
        QVERIFY(test::shownText(rig.window).contains("Every token in view has been read"));
        const QString table = exported(rig, "lens", "The tokens in view", "lens.csv");
        QVERIFY(table.contains(QString("\n%1,").arg(position)) &&
                table.contains(QString("\n%1,").arg(position - 3)));
        QVERIFY(exported(rig, "lens", "Picture as SVG", "lens.svg").contains("If it stopped early"));

        rig.doubleClickAt(rig.placeOfHint(QString("Position %1, after layer 1").arg(position - 3)));
        const Selection& selection = rig.bench.selection;
        QVERIFY(showsBlock(rig) && selection.token() == position - 3 && selection.layer() == 1);
        QCOMPARE(selection.step(), Step::FeedForwardSum);
    }

    void theLensAndTheFlowFollowAnEdit() {
        test::WhyRig rig;
        rig.ask(test::story);
        for (const auto& [tool, item] : {std::pair("lens", "The tokens"), std::pair("flow", "The routes")}) {
            rig.show(tool);
            const QStringList before = exported(rig, tool, item, QString(tool) + "1.csv").split('\n');
            rig.bench.conversation.edits().apply(layerEdit(0));
            rig.finish();
            const QStringList edited = exported(rig, tool, item, QString(tool) + "2.csv").split('\n');
            QVERIFY(edited.size() > 2 && edited[1] != before.value(1));
            rig.bench.conversation.edits().undo();
            rig.finish();
            QCOMPARE(exported(rig, tool, item, QString(tool) + "3.csv").split('\n'), before);
        }
    }

    void theSliderThinsTheFlowAndALinkLeadsToItsHead() {
        test::WhyRig rig;
        rig.ask(test::story);
        rig.show("flow");
        auto* slider = rig.window.findChild<QSlider*>("flowThreshold");
        const auto linksAt = [&](int value) {
            slider->setValue(value);
            rig.finish();
            return rig.window.findChild<QWidget*>("flowStatus")
                ->property("text")
                .toString()
                .section(' ', 0, 0)
                .remove(',')
                .toInt();
        };
        const int usual = slider->value();
        QVERIFY(linksAt(slider->maximum()) < linksAt(usual));
        QVERIFY(linksAt(usual) < linksAt(0));

        const QPoint link = rig.placeOf("Strongest links") + QPoint(0, 27);
        const QString hint = rig.view().hintAt(link).text;
        rig.doubleClickAt(link);
        const Selection& selection = rig.bench.selection;
        QVERIFY(showsBlock(rig));
        QVERIFY2(hint.startsWith(QString("Layer %1 moves").arg(selection.layer())) &&
                     hint.contains(QString("(%1) into").arg(selection.source().value())) &&
                     hint.contains(QString("(%1), most of all by head %2")
                                       .arg(selection.token().value())
                                       .arg(selection.head())),
                 qPrintable(hint));
    }

    void aCancelledJobStaysCancelledUntilItIsAskedFor() {
        test::WhyRig rig;
        rig.ask(test::story);
        rig.window.findChild<QAbstractButton*>("flowTab")->click();
        rig.window.findChild<QAbstractButton*>("flowRun")->click();
        rig.bench.selection.moveLayer(-1);
        rig.finish();
        QVERIFY(rig.shown().contains("Press Trace to grow the graph back from this token."));
        QVERIFY(test::shownText(rig.window).contains("Replays each token on a route · under a second"));
        rig.click("Trace");
        rig.finish();
        QVERIFY(rig.shown().contains("What it held before"));
    }

    void theHeadFinderNeedsNoTokenAndItsBadgesReachTheBlockPage() {
        test::WhyRig rig;
        rig.show("heads");
        const auto scores = rig.bench.headRoles.of(*rig.transcript().model);
        QVERIFY(scores && rig.shown().contains("Every head on") && !rig.shown().filter("loss ").isEmpty());
        const std::uint32_t best = scores->holders(HeadRole::PreviousToken).at(0);
        rig.ask(test::story);
        rig.doubleClickAt(rig.placeOfHint(
            QString("Layer %1, head %2\n").arg(best / scores->heads).arg(best % scores->heads)));
        rig.window.grab();
        QVERIFY(showsBlock(rig) && test::shownText(rig.window).contains("\nPrevious token\n"));
    }

    void nothingIsCutOrOverlaps_data() {
        QTest::addColumn<std::uint32_t>("layers");
        QTest::addColumn<std::uint32_t>("heads");
        QTest::newRow("30 x 9") << 30U << 9U;
        QTest::newRow("126 x 128") << 126U << 128U;
    }
    void nothingIsCutOrOverlaps() {
        QFETCH(std::uint32_t, layers);
        QFETCH(std::uint32_t, heads);
        test::WhyRig rig;
        ModelSpec spec = rig.transcript().model->spec;
        spec.layers = layers;
        spec.heads = heads;
        spec.kvHeads = 1;
        spec.headDim = 2;
        spec.hidden = spec.ffn = 32;
        rig.bench.engine.reopen(test::seededModel(*rig.transcript().model, spec, DType::F32),
                                {.context = 128});
        QTRY_COMPARE_WITH_TIMEOUT(rig.transcript().model->spec.heads, heads, 60'000);
        rig.ask("Hi");
        rig.state().select({.layer = layers - 1, .head = heads - 1});
        QStringList faults;
        for (const char* tool : {"heads", "attribution", "lens", "flow"}) {
            rig.show(tool);
            if (const auto* run = rig.window.findChild<QAbstractButton*>(QString(tool) + "Run");
                run && run->isEnabled()) {
                rig.click(run->objectName());
                rig.finish();
            }
            faults << test::clippedIn(rig.view());
            QCOMPARE(rig.window.size(), QSize(1280, 800));
            if (const QString folder = qEnvironmentVariable("LAMELLA_PICTURES"); !folder.isEmpty()) {
                rig.window.grab().save(folder + QString("/%1-%2.png").arg(tool).arg(layers));
            }
        }
        QCOMPARE(faults.join("; "), "");
    }
};

LAMELLA_SUITE(WhyPageTest);
#include "why_page_test.moc"
