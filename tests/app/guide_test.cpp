#include "block_rig.h"
#include "support/suite.h"
#include "window_rig.h"

#include "analysis/statistics.h"
#include "block/block_page.h"
#include "guide/guide_page.h"
#include "guide/guide_stage.h"
#include "lab/best_of_tool.h"
#include "lab/compare_tool.h"
#include "lab/needle_tool.h"
#include "lab/preference_tool.h"
#include "memory/memory_page.h"

#include <QComboBox>
#include <QDir>
#include <QLabel>
#include <QRegularExpression>

#include <algorithm>
#include <cmath>

using namespace lamella;

/// Presses every button, and holds each answer against what then shows.
class GuideTest : public QObject {
    Q_OBJECT

    std::unique_ptr<test::WindowRig> rig_;

    GuideStage& stage() const { return *rig_->window.findChild<GuideStage*>(); }
    const Trace& trace() const { return stage().bench().inspector.inspection()->trace; }
    std::uint32_t layer() const { return stage().bench().selection.layer(); }
    const MemoryOutlook& outlook() const { return *stage().memory().outlook(); }

    template <class Tool>
    const Tool& tool() const {
        return *stage().findChild<Tool*>();
    }

    QString sentence() const {
        const QList<QLabel*> labels = rig_->window.findChildren<QLabel*>("guideSentence");
        const auto shown = std::ranges::find_if(labels, &QLabel::isVisible);
        return shown == labels.end() ? QString() : (*shown)->text();
    }

    QString shown() const {
        rig_->window.grab();
        QString text = test::shownText(stage());
        for (const QComboBox* box : stage().findChildren<QComboBox*>()) {
            text += box->isVisible() ? '\n' + box->currentText() : QString();
        }
        return text;
    }

    void open(const QString& question) {
        rig_->press(Qt::Key_6, Qt::ControlModifier);
        auto* button = rig_->window.findChild<QWidget*>("check-" + question);
        rig_->window.findChild<GuidePage*>()->ensureWidgetVisible(button);
        rig_->click(button->objectName());
        verifyTheSentence(question + "-1");
    }

    void check(int number) {
        rig_->click(QString("guideCheck%1").arg(number));
        verifyTheSentence(QString("%1-%2").arg(QTest::currentTestFunction()).arg(number));
    }

    /// Each figure in it is on show. With LAMELLA_PICTURES naming a folder, it saves the window there.
    void verifyTheSentence(const QString& name) {
        const auto isIdle = [this] {
            QCoreApplication::processEvents();
            // A page asks for what it lacks as it draws.
            return !stage().isWorking() && !shown().isEmpty() && !stage().block().isWorking();
        };
        QVERIFY(QTest::qWaitFor(isIdle, 120'000));
        // For the sentence, and then the layouts around it.
        QTest::qWait(20);
        QTRY_VERIFY(!sentence().contains("is working"));
        const QString view = shown();
        if (const QString folder = qEnvironmentVariable("LAMELLA_PICTURES"); !folder.isEmpty()) {
            rig_->window.grab().save(QDir(folder).filePath(name + ".png"));
        }
        QVERIFY2(sentence().size() > 40 && !sentence().contains("moved on"), qPrintable(sentence()));
        static const QRegularExpression figures(R"(-?\d+([.,]\d+)*( [KMG]iB|B)?)");
        for (const QRegularExpressionMatch& figure : figures.globalMatch(sentence())) {
            const QRegularExpression whole("(?<![\\d.,])" + QRegularExpression::escape(figure.captured()) +
                                           "(?![.,]?\\d)");
            QVERIFY2(view.contains(whole), qPrintable(figure.captured() + " of " + sentence()));
        }
        for (QWidget* widget : stage().findChildren<QWidget*>()) {
            if (auto* canvas = dynamic_cast<Canvas*>(widget); canvas != nullptr && canvas->isVisible()) {
                QCOMPARE(test::clippedIn(*canvas).join('\n'), QString());
            }
        }
        QVERIFY(stage().isVisible() &&
                rig_->window.findChild<QWidget*>("lesson")->findChild<QWidget*>("outline")->isVisible());
        QCOMPARE(rig_->window.size(), QSize(1280, 800));
    }

private slots:
    void initTestCase() {
        rig_ = std::make_unique<test::WindowRig>("sample-base");
        rig_->window.resize(1280, 800);
        rig_->send("Repeat: owl, fig");
        rig_->type("a draft");
        rig_->press(Qt::Key_3, Qt::ControlModifier);
        rig_->click("pin");
        settings_ = allSettings();
        selection_ = selectionNow();
        chat_ = rig_->transcript().tokens;
    }

    void cleanupTestCase() { rig_.reset(); }

    void token() {
        open("token");
        QVERIFY(sentence().contains("192 numbers"));
        const Step step = stage().bench().selection.step();
        rig_->press(Qt::Key_Down);
        QVERIFY(stage().bench().selection.step() > step);
        QTRY_VERIFY(sentence().contains("moved on"));
        check(2);
        QVERIFY(trace().at(Tap::Activation, layer()).columns > trace().at(Tap::ResidualIn, layer()).columns);
        check(3);
        for (const Tap branch : {Tap::AttentionOut, Tap::FeedForwardOut}) {
            QCOMPARE(trace().at(branch, layer()).columns, trace().at(Tap::ResidualIn, layer()).columns);
        }
    }

    void norm() {
        open("norm");
        QVERIFY(shown().contains("RMSNorm, before attention") && sentence().contains("rms 1.000"));
        QVERIFY(shown().contains(", not 0") &&
                statisticsOf(trace().at(Tap::ResidualIn, layer()).values).mean != 0);
        check(2);
        QVERIFY(shown().contains("RMSNorm, before the FFN") && sentence().contains("rms 1.000"));
    }

    void position() {
        open("position");
        std::vector<double> scores;
        for (const auto& line : QRegularExpression(R"(q at \d+, k at \d+\n(\S+))").globalMatch(shown())) {
            scores.push_back(line.captured(1).toDouble());
        }
        QCOMPARE(scores.size(), 3U);
        const auto own = trace().at(Tap::Scores, layer()).row(stage().bench().selection.head());
        QVERIFY(std::abs(scores[0] - std::ranges::max(own)) < 0.02);
        QCOMPARE(scores[1], scores[0]);
        QVERIFY(std::abs(scores[2] - scores[0]) > 0.5);
        check(2);
    }

    void gate() {
        open("gate");
        QCOMPARE(std::ranges::count(trace().at(Tap::Activation, layer()).values, 0.0F), 0);
        check(2);
        QVERIFY(shown().contains("Llama 4 Maverick") &&
                outlook().parameters.active * 10 < outlook().parameters.total);
    }

    void generations() {
        open("generations");
        for (const char* change : {"from 32 to 8", "11,008 to 14,336", "2,048 to 131,072"}) {
            QVERIFY2(sentence().contains(change), change);
        }
        QVERIFY(shown().contains("Vocabulary\n32,000\n32,000\n128,256\n128,256"));
        check(2);
        QVERIFY(shown().contains("Parameters\n8.0B\n8.0B"));
    }

    void cache() {
        open("cache");
        QCOMPARE(outlook().footprint.kvBytes, gibibyte);
        check(2);
        QCOMPARE(outlook().footprint.kvBytes, 4 * gibibyte);
        check(3);
        QCOMPARE(outlook().footprint.kvBytes, 16 * gibibyte);
        check(4);
        QVERIFY(sentence().contains("4 GiB, not 1 GiB"));
    }

    void speed() {
        const auto gain = [this] {
            return outlook().ownSharing().tokensPerSecond / outlook().sharing.front().tokensPerSecond;
        };
        open("speed");
        QCOMPARE(outlook().sharing.front().kvBytes, 4 * outlook().ownSharing().kvBytes);
        QVERIFY(outlook().ownSharing().kvBytes * 10 < outlook().ownSharing().stepBytes && gain() < 1.3);
        check(2);
        QVERIFY(gain() > 2 && gain() < 4);
    }

    void context() {
        const auto share = [this](bool isPast) {
            const NeedleView& view = tool<NeedleTool>().view();
            return view.results.tallyByTraining(view.grid, view.model->spec, isPast).foundShare();
        };
        open("context");
        const double oneFact = share(false);
        QVERIFY(oneFact > 0.4 && share(true) < oneFact / 3);
        check(2);
        QVERIFY(share(false) < oneFact / 2);
    }

    void models() {
        open("models");
        QVERIFY(tool<CompareTool>().state().summary.firstDifference);
        check(2);
        QVERIFY(shown().contains("the same in every line"));
    }

    void best() {
        open("best");
        const SampledAnswers first = tool<BestOfTool>().state()->answers();
        const std::uint32_t likeliest = tool<BestOfTool>().state()->selected();
        check(2);
        const BestOfState& state = *tool<BestOfTool>().state();
        QVERIFY(std::ranges::equal(first, state.answers(), {}, &SampledAnswer::text, &SampledAnswer::text));
        QVERIFY(first[state.rankingOf(Judge::Reward)->winner.value()].text != first[likeliest].text);
    }

    void preference() {
        open("preference");
        const DpoTerms terms = tool<PreferenceTool>().terms().value();
        QVERIFY(terms.policy.chosen < terms.reference.chosen);
        QVERIFY(sentence().contains("from 0.1 to 0.08") && sentence().contains("from 0.6931 to 0.2231"));
        rig_->click("guidePrevious");
        rig_->click("guideNext");
        rig_->click("Done");
        QVERIFY(rig_->window.findChild<GuidePage*>()->isVisible());
    }

    void everyQuestionHasATest() {
        for (const GuideQuestion& question : rig_->window.findChild<GuidePage*>()->questions()) {
            QVERIFY2(metaObject()->indexOfSlot(qPrintable(question.id + "()")) >= 0, qPrintable(question.id));
        }
    }

    void nothingOfTheUsersHasChanged() {
        QCOMPARE(rig_->bench.opener.current()->model->name, "Sample base");
        QCOMPARE(rig_->bench.conversation.context(), 512U);
        QCOMPARE(rig_->transcript().tokens, chat_);
        QCOMPARE(rig_->draft(), "a draft");
        QCOMPARE(selectionNow(), selection_);
        QCOMPARE(allSettings(), settings_);
        QCOMPARE(rig_->bench.chats.names().size(), 1);
    }

private:
    QVariantMap allSettings() const {
        QVariantMap all;
        for (const QString& key : rig_->settings.allKeys()) {
            all[key] = rig_->settings.value(key);
        }
        return all;
    }

    std::vector<std::uint32_t> selectionNow() const {
        const Selection& now = rig_->bench.selection;
        return {now.token().value(), now.layer(), now.head(), static_cast<std::uint32_t>(now.step())};
    }

    QVariantMap settings_;
    std::vector<std::uint32_t> selection_;
    Tokens chat_;
};

LAMELLA_SUITE(GuideTest);
#include "guide_test.moc"
