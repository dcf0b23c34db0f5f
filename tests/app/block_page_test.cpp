#include "block_rig.h"
#include "support/suite.h"

#include <QFloat16>
#include <QPushButton>
#include <QRegularExpression>

#include <algorithm>
#include <cmath>

using namespace lamella;

class BlockPageTest : public QObject {
    Q_OBJECT

    std::unique_ptr<test::BlockChat> chat_;
    std::shared_ptr<const Inspection> answer_;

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
        add("embedding", Step::Embedding, Tap::Embedding);
        add("input", Step::Input, Tap::ResidualIn);
        add("first norm", Step::AttentionNorm, Tap::AttentionNorm);
        add("projections", Step::Projections, Tap::Query);
        add("scores", Step::Attention, Tap::Pattern);
        add("output", Step::AttentionOut, Tap::AttentionOut);
        add("first sum", Step::AttentionSum, Tap::ResidualMid);
        add("second norm", Step::FeedForwardNorm, Tap::FeedForwardNorm);
        add("neurons", Step::FeedForward, Tap::Activation);
        add("second sum", Step::FeedForwardSum, Tap::ResidualOut);
        add("final norm", Step::FinalNorm, Tap::FinalNorm);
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

    void theWalkRunsFromTheEmbeddingToTheDraw() {
        test::BlockRig rig(*chat_);
        rig.open(answer_);
        rig.selection.setStep(Step::Embedding);
        QStringList places{rig.shown().front()};
        while (rig.selection.moveStep(1)) {
            places << rig.shown().front();
        }
        const std::uint32_t layers = chat_->model->spec.layers;
        QCOMPARE(places.size(), 10 * layers + 4);
        QCOMPARE(places.mid(0, 2), QStringList({"Before the blocks", "Layer 0 · step 1 of 10"}));
        QCOMPARE(rig.shown().at(1), "The draw");
        QCOMPARE(rig.selection.layer(), layers - 1);
        while (rig.selection.moveStep(-1)) {
            places.removeLast();
            QCOMPARE(rig.shown().front(), places.back());
        }
        QCOMPARE(places.size(), 1);
    }

    void aRowThatCameTooLateIsNotShown() {
        test::BlockRig rig(*chat_);
        rig.answersJobs = false;
        rig.open(answer_);
        std::vector<CacheJob> asked;
        for (const std::uint32_t source : {1U, 2U}) {
            rig.selection.setSource(source);
            rig.settle();
            asked.push_back(rig.jobs.back());
        }
        asked[0].done(asked[0].runOn(chat_->session, chat_->sequence, {}), {});
        QVERIFY(rig.shown().contains("Reading the cache…"));
        asked[1].done(nullptr, "The device was lost.");
        QVERIFY(rig.shown().contains("The device was lost."));
    }

    void aFactorLeadsToWhereItCameFromAndBack() {
        test::BlockRig rig(*chat_);
        rig.open(answer_);
        rig.selection.setLayer(2);
        rig.selection.setSource(3);
        rig.settle();
        const QStringList start = rig.shown();
        for (const auto& [factor, step] : {std::pair("q′[", Step::Rope),
                                           {"q[", Step::Projections},
                                           {"x[", Step::AttentionNorm},
                                           {"h[", Step::Input}}) {
            const QStringList shown = rig.shown();
            const qsizetype arrow = shown.indexOf("›");
            QVERIFY2(shown.at(arrow - 1).startsWith(factor), qPrintable(shown.join('|')));
            rig.click("blockDetail", rig.placeOf("›").center() - QPointF(rig.placeOf("›").width() / 2, 0));
            QVERIFY(rig.selection.step() == step);
            QCOMPARE(rig.shown().back(), shown.at(arrow - 1));
        }
        for (int turn = 0; turn < 4; ++turn) {
            rig.press(Qt::Key_Backspace);
        }
        QCOMPARE(rig.shown(), start);
        rig.clickText("k′[");
        QVERIFY(rig.selection.token() == 3U && rig.selection.step() == Step::Rope);
    }

    void theCacheRowShowsItsBytes() {
        test::BlockRig rig(*chat_);
        rig.selection.setStep(Step::Projections);
        rig.open(answer_);
        const float first =
            chat_->session.cacheRow(chat_->sequence, 0, 0, answer_->trace.position).key.front();
        const qfloat16 half(first);
        const QString line =
            rig.captionFrom(QByteArray(reinterpret_cast<const char*>(&half), 2).toHex() + ' ');
        QVERIFY(!line.isEmpty());
        QVERIFY(rig.view("blockDetail")
                    .hintAt(rig.placeOf(line).topLeft() + QPointF(5, 5))
                    .text.startsWith("Cached k′[0] = " + preciseText(first, 5)));
    }

    void slidersChangeTheOddsWithNoPass() {
        test::BlockRig rig(*chat_);
        rig.selection.setStep(Step::Draw);
        rig.open(chat_->inspect(4));
        rig.answersJobs = false;
        rig.jobs.clear();
        const QString before = rig.shown().at(4);
        const auto slide = [&](const QString& name, double x) {
            rig.click("blockDetail", rig.placeOf(name).bottomLeft() + QPointF(x, 7));
        };
        slide("Top-k", 5 + 0.06 * (rig.placeOf("off").width() - 10));
        QVERIFY2(rig.shown().at(4).startsWith("T = 1:  3 of"), qPrintable(rig.shown().at(4)));
        QVERIFY(rig.shown().contains("cut"));
        slide("Temperature", 1);
        QVERIFY(rig.shown().at(4).contains("greedy:  1 of") && rig.shown().at(4).endsWith("= 1.000"));
        QVERIFY(rig.jobs.empty());
        rig.answersJobs = true;
        rig.clickText("Draw again");
        QCOMPARE(rig.shown().filter("  100×").size(), 1);
        rig.clickText("Reset");
        QCOMPARE(rig.shown().at(4), before);
    }

    void theFullMapHoldsEveryTokensAttention() {
        static const QRegularExpression cell(R"(^Position (\d+) .* looks at (\d+) .*weight = (\S+)$)");
        test::BlockRig rig(*chat_);
        rig.open(answer_);
        rig.selection.setLayer(1);
        rig.answersJobs = false;
        rig.clickText("Full map");
        QVERIFY(rig.shown().contains(QString("0 of %1 rows").arg(answer_->tokens.size())));
        rig.clickText("Stop");
        QVERIFY(!rig.page.isWorking() || !rig.jobs.back().work);
        rig.answersJobs = true;
        rig.clickText("Go on");
        for (const std::uint32_t head : {0U, 5U}) {
            rig.selection.setHead(head);
            rig.settle();
            int checked = 0;
            QPoint last;
            for (int y = 230; y < 520; y += 41) {
                std::shared_ptr<Inspection> row;
                for (int x = 95; x < 560; x += 23) {
                    if (const auto match = cell.match(rig.view("blockDetail").hintAt(QPoint(x, y)).text);
                        match.hasMatch()) {
                        row = row ? row : chat_->inspect(match.captured(1).toUInt());
                        QVERIFY(
                            std::abs(match.captured(3).toDouble() -
                                     row->trace.at(Tap::Pattern, 1).row(head)[match.captured(2).toUInt()]) <
                            0.02);
                        ++checked;
                        last = {x, y};
                    }
                }
            }
            QVERIFY(checked > 40);
            if (head > 0) {
                const auto match = cell.match(rig.view("blockDetail").hintAt(last).text);
                rig.click("blockDetail", last);
                QVERIFY(rig.selection.token() == match.captured(1).toUInt() &&
                        rig.selection.source() == match.captured(2).toUInt());
            }
        }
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
        rig.answersJobs = false;
        const auto largest = test::largeInspection(*chat_->model, test::LargeShape::Llama405B);
        rig.selection.setStep(Step::FeedForward);
        rig.open(largest);
        Canvas& detail = rig.view("blockDetail");
        const QPointF point = rig.placeOf("Gate").center() + QPointF(220, 8);
        QVERIFY(detail.hintAt(point).text.contains("scroll to zoom"));
        rig.zoom(point, 20);
        const QString hint = detail.hintAt(point).text;
        const auto match = QRegularExpression(R"(^gate\[(\d+)\] = (\S+))").match(hint);
        QVERIFY2(match.hasMatch() && !hint.contains("scroll to zoom"), qPrintable(hint));
        QCOMPARE(match.captured(2),
                 preciseText(largest->trace.at(Tap::Gate).values[match.captured(1).toUInt()], 5));
        // Dragging to the left brings later values under the pointer, and picks none.
        const QString worked = rig.shown().at(4);
        QTest::mousePress(&detail, Qt::LeftButton, {}, point.toPoint() + QPoint(150, 0));
        QTest::mouseMove(&detail, point.toPoint());
        QTest::mouseRelease(&detail, Qt::LeftButton, {}, point.toPoint());
        QVERIFY(detail.hintAt(point).text.section('[', 1).section(']', 0, 0).toUInt() >
                match.captured(1).toUInt());
        QCOMPARE(rig.shown().at(4), worked);
    }
};

LAMELLA_SUITE(BlockPageTest);
#include "block_page_test.moc"
