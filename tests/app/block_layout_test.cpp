#include "block_rig.h"
#include "support/suite.h"

#include <QDir>

#include <array>
#include <limits>
#include <random>

using namespace lamella;

/// Every view of every step, on the tokens and values that are most likely to break one.
class BlockLayoutTest : public QObject {
    Q_OBJECT

    std::unique_ptr<test::BlockChat> chat_;

    /// With LAMELLA_PICTURES naming a folder, it saves each view there.
    static void verifyEveryViewFits(test::BlockRig& rig, const ModelSpec& spec) {
        const QSize size = rig.page.size();
        QStringList faults;
        int view = 0;
        for (const Step step : test::stepsOf(spec)) {
            rig.visit(step, [&] {
                faults << rig.clipped();
                if (const QString folder = qEnvironmentVariable("LAMELLA_PICTURES"); !folder.isEmpty()) {
                    rig.page.grab().save(QDir(folder).filePath(
                        QString("%1-%2.png").arg(QTest::currentDataTag()).arg(view++, 2, 10, QChar('0'))));
                }
            });
        }
        faults.removeDuplicates();
        QVERIFY2(faults.isEmpty(), qPrintable(faults.join('\n')));
        QCOMPARE(rig.page.size(), size);
    }

private slots:
    void initTestCase() { chat_ = std::make_unique<test::BlockChat>("sample", "Repeat: 漢 <b>&"); }

    void cleanupTestCase() {
        chat_.reset();
        applyTheme(true);
    }

    void nothingIsClippedOrOverlaps_data() {
        QTest::addColumn<QSize>("size");
        QTest::newRow("answer") << QSize(930, 700);
        QTest::newRow("first token, light") << QSize(930, 700);
        QTest::newRow("byte, short") << QSize(930, 630);
        QTest::newRow("405B") << QSize(930, 700);
        QTest::newRow("answer, large") << QSize(1560, 980);
    }

    void nothingIsClippedOrOverlaps() {
        QFETCH(QSize, size);
        const QString name = QTest::currentDataTag();
        applyTheme(!name.contains("light"));
        std::uint32_t position = name.contains("first") ? 0 : chat_->lastOfPrompt();
        if (name.contains("byte")) {
            while (chat_->model->tokenizer.displayPiece(chat_->tokens.at(position)) != "<0xBC>") {
                --position;
            }
        }
        test::BlockRig rig(*chat_, size);
        rig.answersJobs = name != "405B";
        const auto inspection = name == "405B"
                                    ? test::largeInspection(*chat_->model, test::LargeShape::Llama405B)
                                    : chat_->inspect(position);
        rig.open(inspection);
        QCOMPARE(rig.shown("blockHeadline").contains("“<0xBC>”"), name.contains("byte"));
        verifyEveryViewFits(rig, inspection->model->spec);
    }

    void aModelWithEveryFeatureFits_data() {
        QTest::addColumn<int>("height");
        QTest::newRow("features") << 700;
        QTest::newRow("features, short") << 630;
    }

    void aModelWithEveryFeatureFits() {
        QFETCH(int, height);
        applyTheme(false);
        const ModelSpec spec{
            .layers = 2,
            .hidden = 128,
            .ffn = 256,
            .heads = 16,
            .kvHeads = 8,
            .headDim = 128,
            .vocab = chat_->model->spec.vocab,
            .trainedContext = 512,
            .ropeScaling = {.kind = RopeScaling::Kind::Llama3, .factor = 32, .originalContext = 8192},
            .qkvBias = true,
            .qkNorm = true,
            .slidingWindow = 12};
        test::BlockChat chat(test::seededModel(*chat_->model, spec, DType::Q8_0), {.kvType = DType::Q8_0});
        test::BlockRig rig(chat, {930, height});
        rig.open(chat.inspect(chat.lastOfPrompt()));
        verifyEveryViewFits(rig, spec);
    }

    void valuesThatAreNotFiniteAreShownAsSuch_data() {
        QTest::addColumn<float>("bad");
        QTest::newRow("NaN") << std::numeric_limits<float>::quiet_NaN();
        QTest::newRow("infinity") << std::numeric_limits<float>::infinity();
        QTest::newRow("minus infinity") << -std::numeric_limits<float>::infinity();
        QTest::newRow("zero") << 0.0F;
    }

    void valuesThatAreNotFiniteAreShownAsSuch() {
        QFETCH(float, bad);
        const std::vector<float> values(1U << 16U, bad);
        const auto broken = chat_->inspect(chat_->lastOfPrompt());
        for (auto& tap : broken->trace.taps) {
            tap.second.values = std::span(values).first(tap.second.values.size());
        }
        test::BlockRig rig(*chat_);
        rig.open(broken);
        rig.page.selectMostTellingHead();
        QVERIFY(rig.shown().contains("Explain this number: " + figureText(bad)));
        verifyEveryViewFits(rig, chat_->model->spec);
    }

    /// Whatever is clicked, zoomed or pressed, in any order, and however late the answers come.
    void randomUseKeepsThePageWhole() {
        test::BlockRig rig(*chat_);
        rig.open(chat_->inspect(chat_->lastOfPrompt()));
        std::mt19937 random(11);
        const auto below = [&](int count) { return static_cast<int>(random() % count); };
        for (int turn = 0; turn < 300; ++turn) {
            rig.answersJobs = below(3) == 0;
            const char* name = below(6) == 0 ? below(2) == 0 ? "blockRail" : "blockDiagram" : "blockDetail";
            const QPoint point(below(rig.view(name).width()), below(rig.view(name).height()));
            switch (below(12)) {
            case 0:
                rig.zoom(point, below(9) - 3);
                break;
            case 1:
                rig.press(std::array{Qt::Key_C, Qt::Key_M, Qt::Key_Comma, Qt::Key_Period,
                                     Qt::Key_Backspace}[below(5)]);
                break;
            case 2:
                rig.selection.setStep(static_cast<Step>(below(stepCount)));
                break;
            case 3:
                rig.open(chat_->inspect(below(2) == 0 ? *rig.selection.token()
                                                      : below(static_cast<int>(chat_->tokens.size()))));
                break;
            default:
                rig.click(name, point);
            }
            QVERIFY2(rig.clipped().isEmpty(), qPrintable(rig.clipped().join('\n')));
        }
    }
};

LAMELLA_SUITE(BlockLayoutTest);
#include "block_layout_test.moc"
