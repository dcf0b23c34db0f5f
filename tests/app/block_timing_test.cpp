#include "analysis/token_timing.h"
#include "block_rig.h"
#include "support/suite.h"

#include <algorithm>

using namespace lamella;

class BlockTimingTest : public QObject {
    Q_OBJECT

    std::unique_ptr<test::BlockChat> chat_;

    static QStringList operationsOn(const test::BlockRig& rig) {
        QStringList captions = rig.shown();
        captions = captions.mid(captions.indexOf(rig.captionFrom("Operation")) + 1);
        return captions.filter(QRegularExpression("^[A-Z]"));
    }

private slots:
    void initTestCase() { chat_ = std::make_unique<test::BlockChat>("sample"); }
    void cleanupTestCase() { chat_.reset(); }

    void eachOperationHasItsLayerItsBytesAndATime_data() {
        QTest::addColumn<std::uint32_t>("gpuLayers");
        QTest::newRow("processor") << 0U;
        QTest::newRow("split") << 2U;
    }

    void eachOperationHasItsLayerItsBytesAndATime() {
        QFETCH(std::uint32_t, gpuLayers);
        test::BlockChat chat(chat_->model,
                             {.device = gpuLayers > 0 ? "vulkan" : "cpu", .gpuLayers = gpuLayers});
        const Tokens cached = chat.sequence.tokens();
        const TokenTiming timing = timeToken(chat.session, chat.sequence, chat.tokens, 9);
        QCOMPARE(chat.sequence.tokens(), cached);
        const ModelSpec& spec = chat.model->spec;
        const std::vector<OperationTiming> last = timing.inLayer(spec.layers - 1);
        QCOMPARE(last.size(), 5U);
        QVERIFY(std::ranges::all_of(last, [](const OperationTiming& part) { return part.seconds > 0; }));
        QCOMPARE(last[1].taps.back(), Tap::Mixed);
        // Ten keys and ten values in half precision, and two matrices in BF16.
        QCOMPARE(last[1].bytes, 10ULL * 2 * spec.kvHeads * spec.headDim * 2);
        QCOMPARE(last[3].taps, (std::vector{Tap::FeedForwardNorm, Tap::Gate, Tap::Up, Tap::Activation}));
        QCOMPARE(last[3].bytes, 2ULL * spec.ffn * spec.hidden * 2);
        QCOMPARE(timing.inLayer(std::nullopt).size(), 2U);
    }

    void nothingIsTimedUntilTheCardIsShown() {
        test::BlockRig rig(*chat_);
        rig.answersJobs = false;
        rig.open(chat_->inspect(chat_->lastOfPrompt()));
        rig.selection.setStep(Step::AttentionNorm);
        rig.settle();
        QCOMPARE(std::ranges::count(rig.jobs, JobPace::Long, &CacheJob::pace), 0);
        rig.clickText("Time");
        QCOMPARE(std::ranges::count(rig.jobs, JobPace::Long, &CacheJob::pace), 1);
    }

    void theCardNamesWhatRanFusedAndStaysFromStepToStep() {
        test::BlockRig rig(*chat_, {930, 630});
        rig.open(chat_->inspect(chat_->lastOfPrompt()));
        rig.selection.setStep(Step::Rope);
        rig.press(Qt::Key_T);
        QCOMPARE(operationsOn(rig),
                 (QStringList{"Norm + QKV + RoPE + Cache write", "Attention", "Output projection + Add",
                              "Norm + Gate + Up + SwiGLU", "Down projection + Add"}));
        rig.clickText("Norm + Gate");
        QCOMPARE(rig.selection.step(), Step::FeedForwardNorm);
        for (const Step step : test::stepsOf(chat_->model->spec)) {
            rig.selection.setStep(step);
            rig.settle();
            QVERIFY(rig.shown().contains("GB/s"));
            QCOMPARE(rig.clipped(), QStringList());
        }
        QCOMPARE(operationsOn(rig), (QStringList{"Embedding", "All 4 blocks", "Norm + Logits"}));
        rig.press(Qt::Key_T);
        QVERIFY(!rig.shown().contains("GB/s"));
    }

    void anEditIsAnOperationOfItsOwn() {
        test::BlockChat chat("sample");
        chat.sequence = chat.sequence.edited({{.kind = ProbeKind::Zero, .at = {Tap::FeedForwardOut, 1}}});
        test::BlockRig rig(chat, {1560, 980});
        rig.open(chat.inspect(chat.lastOfPrompt()));
        rig.selection.setLayer(1);
        rig.selection.setStep(Step::FeedForward);
        rig.press(Qt::Key_T);
        QCOMPARE(operationsOn(rig).mid(4), (QStringList{"Down projection", "Your edit", "Add"}));
    }

    void aDeviceWithNoClockHasNoCard() {
        test::BlockRig rig(*chat_);
        const auto inspection = chat_->inspect(3);
        inspection->canBeTimed = false;
        rig.open(inspection);
        rig.press(Qt::Key_T);
        QVERIFY(!rig.shown().contains("Time") && !rig.shown().contains("GB/s"));
    }
};

LAMELLA_SUITE(BlockTimingTest);
#include "block_timing_test.moc"
