#include "block_rig.h"
#include "support/suite.h"

#include <QPushButton>
#include <QRegularExpression>
#include <QWheelEvent>

#include <algorithm>
#include <cmath>
#include <limits>

using namespace lamella;

class BlockPageTest : public QObject {
    Q_OBJECT

    std::unique_ptr<test::BlockChat> chat_;
    std::shared_ptr<const Inspection> answer_;

    static void verifyEveryStepFits(test::BlockRig& rig) {
        for (int step = 0; step < stepCount; ++step) {
            rig.selection.setStep(static_cast<Step>(step));
            QVERIFY(rig.shown().front().endsWith(QString("step %1 of 10").arg(step + 1)));
            QVERIFY2(rig.clipped().isEmpty(), qPrintable(rig.clipped().join('\n')));
        }
        QCOMPARE(rig.page.size(), QSize(930, 700));
    }

private slots:
    void initTestCase() {
        chat_ = std::make_unique<test::BlockChat>("sample");
        answer_ = chat_->inspect(chat_->lastOfPrompt());
    }

    void cleanupTestCase() { chat_.reset(); }

    void invitesUntilATokenIsOpen() {
        test::BlockRig rig(*chat_);
        rig.page.togglePlay();
        rig.page.selectMostTellingHead();
        QVERIFY(rig.view("blockInvitation").isVisible());
        rig.open(answer_);
        QVERIFY(rig.view("blockDetail").isVisible());
        rig.page.setInspection(nullptr);
        QVERIFY(!rig.view("blockDetail").isVisible());
    }

    void stepsShowTheTracesValues_data() {
        QTest::addColumn<int>("step");
        QTest::addColumn<int>("tap");
        const auto add = [](const char* name, Step step, Tap tap) {
            QTest::newRow(name) << static_cast<int>(step) << static_cast<int>(tap);
        };
        add("input", Step::Input, Tap::ResidualIn);
        add("first norm", Step::AttentionNorm, Tap::AttentionNorm);
        add("projections", Step::Projections, Tap::Query);
        add("scores", Step::Attention, Tap::Pattern);
        add("output", Step::AttentionOut, Tap::AttentionOut);
        add("first sum", Step::AttentionSum, Tap::AttentionOut);
        add("second norm", Step::FeedForwardNorm, Tap::FeedForwardNorm);
        add("neurons", Step::FeedForward, Tap::Activation);
        add("second sum", Step::FeedForwardSum, Tap::FeedForwardOut);
    }

    void stepsShowTheTracesValues() {
        QFETCH(int, step);
        QFETCH(int, tap);
        test::BlockRig rig(*chat_);
        rig.open(answer_);
        rig.selection.setLayer(1);
        rig.selection.setStep(static_cast<Step>(step));
        const auto values = answer_->trace.at(static_cast<Tap>(tap), 1).row(0);
        const float largest = std::ranges::max(values, {}, [](float value) { return std::abs(value); });
        const QString worked = QString(rig.shown().at(4)).replace("- ", "-");
        QVERIFY2(worked.contains(QString::number(largest, 'f', std::abs(largest) < 100 ? 3 : 2)),
                 qPrintable(worked));
    }

    void aRowThatCameTooLateIsNotShown() {
        test::BlockRig rig(*chat_);
        rig.answersRows = false;
        rig.open(answer_);
        rig.selection.setSource(1);
        rig.selection.setSource(2);
        rig.page.setCachedRow({0, 0, 1, chat_->session.cacheRow(chat_->sequence, 0, 0, 1)});
        QVERIFY(!rig.shown().contains("score"));
        rig.page.setCachedRow({0, 0, 2, chat_->session.cacheRow(chat_->sequence, 0, 0, 2)});
        QVERIFY(rig.shown().contains("score"));
    }

    void theHeadlineNamesTheTokenOnShow() {
        test::BlockRig rig(*chat_);
        rig.open(answer_);
        rig.selection.setToken(1);
        QVERIFY(
            rig.shown("blockHeadline").contains(QString("Reading token %1 ").arg(answer_->trace.position)));
        QVERIFY(rig.shown("blockHeadline").contains("Opening token 1…"));

        for (const bool wrote : {true, false}) {
            const auto other = std::make_shared<Inspection>(*answer_);
            other->tokens[other->trace.position + 1] = other->tokens.front();
            other->wroteNext = wrote;
            rig.open(other);
            QVERIFY(rig.shown("blockHeadline")
                        .front()
                        .startsWith(wrote ? "Sampling chose it over" : "The prompt goes on"));
        }
    }

    void clicksMoveTheSelection() {
        test::BlockRig rig(*chat_);
        rig.open(answer_);
        rig.click("blockRail", rig.placeOf("1", "blockRail").center());
        QCOMPARE(rig.selection.layer(), 1U);
        rig.click("blockDiagram", rig.placeOf("Gate", "blockDiagram").center() + QPointF(0, 15));
        QVERIFY(rig.selection.step() == Step::FeedForward);
        rig.click("blockDiagram", rig.placeOf("2", "blockDiagram").center());
        QCOMPARE(rig.selection.head(), 2U);
        QVERIFY(rig.selection.step() == Step::Attention);
        for (QPushButton* button : rig.page.findChildren<QPushButton*>()) {
            if (button->accessibleName().startsWith("Next")) {
                button->click();
            }
        }
        QVERIFY(rig.selection.step() == Step::AttentionOut);
        QVERIFY(rig.selection.token() == answer_->trace.position + 1);
        rig.page.togglePlay();
        QTRY_VERIFY(rig.selection.step() == Step::FeedForwardNorm);
    }

    void zoomingReachesSingleValues() {
        test::BlockRig rig(*chat_);
        rig.answersRows = false;
        const auto largest = test::largestInspection(*chat_->model);
        rig.selection.setStep(Step::FeedForward);
        rig.open(largest);
        Canvas& detail = rig.view("blockDetail");
        const QPointF point = rig.placeOf("Gate").center() + QPointF(0, 25);
        QVERIFY(detail.hintAt(point).text.contains("scroll to zoom"));
        QWheelEvent wheel(point, point, {}, {0, 120 * 20}, {}, {}, Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(&detail, &wheel);
        const QString hint = detail.hintAt(point).text;
        const auto match = QRegularExpression(R"(^gate\[(\d+)\] = (\S+))").match(hint);
        QVERIFY2(match.hasMatch() && !hint.contains("scroll to zoom"), qPrintable(hint));
        QCOMPARE(match.captured(2),
                 QString::number(largest->trace.at(Tap::Gate).values[match.captured(1).toUInt()], 'f', 4));
    }

    void nothingIsClipped() {
        test::BlockRig rig(*chat_);
        rig.answersRows = false;
        for (const auto& inspection :
             {answer_, {chat_->inspect(0)}, {test::largestInspection(*chat_->model)}}) {
            rig.open(inspection);
            verifyEveryStepFits(rig);
        }
    }

    void valuesThatAreNotFiniteAreShownAsSuch() {
        constexpr float infinity = std::numeric_limits<float>::infinity();
        for (const float bad : {std::numeric_limits<float>::quiet_NaN(), infinity, -infinity, 0.0F}) {
            const std::vector<float> values(1U << 16U, bad);
            const auto broken = std::make_shared<Inspection>(*answer_);
            for (auto& tap : broken->trace.taps) {
                tap.second.values = std::span(values).first(tap.second.values.size());
            }
            test::BlockRig rig(*chat_);
            rig.open(broken);
            rig.page.selectMostTellingHead();
            QVERIFY(rig.shown().contains("Explain this number: " + figureText(bad)));
            verifyEveryStepFits(rig);
        }
    }
};

LAMELLA_SUITE(BlockPageTest);
#include "block_page_test.moc"
