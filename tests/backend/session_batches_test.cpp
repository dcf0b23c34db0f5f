#include "backend/backend.h"
#include "seeded_model.h"
#include "session/session.h"
#include "support/suite.h"

#include <random>

using namespace lamella;

class SessionBatchesTest : public QObject {
    Q_OBJECT

    static constexpr std::uint32_t vocab = 50;
    const ModelSpec spec_{
        .layers = 3, .hidden = 36, .ffn = 44, .heads = 4, .kvHeads = 2, .headDim = 12, .vocab = vocab};
    std::unique_ptr<Session> session_;

    std::vector<float> predictAfresh(std::span<const TokenId> tokens, std::vector<Probe> edits = {}) {
        Sequence sequence = Sequence().edited(std::move(edits));
        const std::span<const float> logits = session_->predict(sequence, tokens);
        return {logits.begin(), logits.end()};
    }

    std::uint32_t pastOnePass() const { return session_->traits().prefillRows + 10; }

    static Session::LogitsVisitor into(std::map<std::uint32_t, std::vector<float>>& kept) {
        return [&kept](std::uint32_t index, std::span<const float> logits) {
            kept[index].assign(logits.begin(), logits.end());
        };
    }

    /// One to three edits of any kind, at any depth.
    std::vector<Probe> seededVariant(std::mt19937& random, std::uint32_t length) const {
        std::vector<Probe> edits(1 + random() % 5 / 2);
        for (Probe& edit : edits) {
            const std::uint32_t position = random() % length;
            const std::uint32_t layer = random() % spec_.layers;
            const std::array<Probe, 5> kinds{
                Probe{.kind = ProbeKind::Replace,
                      .at = {Tap::ResidualIn, layer},
                      .values = std::vector<float>(spec_.hidden, 0.5F)},
                Probe{.kind = ProbeKind::Scale, .at = {Tap::Embedding}, .factor = -1},
                Probe{.kind = ProbeKind::Scale, .at = {Tap::Value, layer}, .unit = 1, .factor = 9},
                Probe{.kind = ProbeKind::Hide, .at = {Tap::Scores, layer}}, ablation(layer, 2)};
            edit = kinds[random() % kinds.size()];
            edit.positions = {position, position + 1 + static_cast<std::uint32_t>(random() % 4)};
        }
        return edits;
    }

private slots:
    void initTestCase_data() {
        QTest::addColumn<QString>("device");
        QTest::addColumn<std::uint32_t>("gpuLayers");
        QTest::newRow("vulkan") << "vulkan" << 3U;
        QTest::newRow("split") << "vulkan" << 1U;
        QTest::newRow("cpu") << "cpu" << 0U;
    }

    void init() {
        QFETCH_GLOBAL(const QString, device);
        QFETCH_GLOBAL(const std::uint32_t, gpuLayers);
        session_ = std::make_unique<Session>(
            test::seededModel(spec_, DType::BF16),
            SessionOptions{
                .device = device.toStdString(), .context = 700, .exact = true, .gpuLayers = gpuLayers});
    }

    void cleanup() {
        const MemoryReport memory = session_->memory();
        QCOMPARE(memory.plan.pages, 0U);
        QCOMPARE(memory.plan.totalBytes(), memory.allocatedBytes);
    }

    void aBatchGivesEachSequenceTheLogitsThatItGetsAlone() {
        Sequence prefix;
        session_->prefill(prefix, test::seededTokens(300, vocab));
        std::vector<Sequence> together;
        for (std::uint32_t index = 0; index < 21; ++index) {
            Probe edit = ablation(1, 0);
            edit.positions = {62};
            together.push_back(index == 18 ? prefix.edited({edit}) : prefix);
            together.back().rewind(index % 3 == 0 ? 63 : index * 15);
        }
        std::vector<Sequence> alone = together;
        std::vector<Sequence*> batch(together.size());
        std::ranges::transform(together, batch.begin(), [](Sequence& sequence) { return &sequence; });
        for (const std::uint32_t step : {0U, 1U}) {
            const Tokens tokens = test::seededTokens(batch.size(), vocab, step);
            std::map<std::uint32_t, std::vector<float>> logits;
            session_->decode(batch, tokens, into(logits));
            for (std::uint32_t index = 0; index < batch.size(); ++index) {
                LAMELLA_VERIFY_CLOSE(session_->decode(alone[index], tokens[index]), logits[index], 0,
                                     "a row");
                QVERIFY(together[index].tokens() == alone[index].tokens());
            }
        }
    }

    void manyTapsAtManyPositionsAreThoseOfEachReplay() {
        const Tokens tokens = test::seededTokens(pastOnePass() + 30, vocab);
        const std::vector<TapId> taps{
            {Tap::Embedding}, {Tap::Pattern, 0}, {Tap::Mixed, 1}, {Tap::Scores, 2}, {Tap::ResidualOut, 2}};
        Sequence sequence = Sequence().edited({ablation(0, 3)});
        std::vector<Trace> traces;
        session_->visitTaps(sequence, tokens, taps, {30},
                            [&](const Trace& trace) { traces.push_back(trace); });
        QCOMPARE(sequence.size(), 30U);
        QCOMPARE(traces.size(), pastOnePass());
        for (const std::uint32_t position : {30U, 64U, pastOnePass() + 29}) {
            const Trace replayed = session_->inspect(sequence, tokens, position);
            const Trace& trace = traces[position - 30];
            QCOMPARE(trace.position, position);
            QCOMPARE(trace.taps.size(), taps.size());
            for (const TapId tap : taps) {
                LAMELLA_VERIFY_CLOSE(trace.taps.at(tap).values, replayed.taps.at(tap).values, 1e-4,
                                     nameOf(tap));
            }
        }
        LAMELLA_VERIFY_ERROR(session_->visitTaps(sequence, tokens, taps, {0, 901}, {}),
                             "no token at position 900");
    }

    void theLastResidualsUnembedToTheLogits() {
        const Tokens tokens = test::seededTokens(140, vocab);
        Sequence sequence;
        std::map<std::uint32_t, std::vector<float>> expected;
        session_->visitLogits(sequence, tokens, into(expected));
        std::map<std::uint32_t, std::vector<float>> logits;
        session_->unembed(session_->tapRows(sequence, {Tap::ResidualOut, 2}, {}), into(logits));
        QCOMPARE(logits.size(), tokens.size());
        for (const auto& [position, row] : expected) {
            LAMELLA_VERIFY_CLOSE(logits[position], row, 1e-4, "a row");
        }
    }

    void eachVariantGivesWhatAFreshRunWithItsEditsGives() {
        std::mt19937 random(5);
        // Many variants to a pass, across a page's end, and many passes to a variant.
        for (const auto& [length, count] : {std::pair(9U, 70U), {70U, 12U}, {pastOnePass(), 3U}, {1U, 3U}}) {
            const Tokens tokens = test::seededTokens(length, vocab);
            const std::vector<Probe> own{ablation(1, 0)};
            std::vector<std::vector<Probe>> variants{{}, {ablation(1, 3)}};
            while (variants.size() < count) {
                variants.push_back(seededVariant(random, length));
            }
            Sequence sequence = Sequence().edited(own);
            std::map<std::uint32_t, std::vector<float>> logits;
            session_->visitVariants(sequence, tokens, variants, into(logits));
            for (std::uint32_t index = 0; index < count; ++index) {
                variants[index].insert(variants[index].begin(), own.begin(), own.end());
                LAMELLA_VERIFY_CLOSE(logits[index], predictAfresh(tokens, variants[index]), 1e-4,
                                     "a variant");
            }
            const std::vector<float> expected = predictAfresh(tokens, own);
            LAMELLA_VERIFY_CLOSE(session_->predict(sequence, tokens), expected, 1e-4, "the original");
        }
    }

    void aCancelledOrMistakenSweepLeavesNothingBehind() {
        const Tokens tokens = test::seededTokens(9, vocab);
        Sequence sequence;
        const std::vector<std::vector<Probe>> variants(40, {ablation(0, 0)});
        std::stop_source stop;
        std::uint32_t visits = 0;
        const auto visit = [&](std::uint32_t, std::span<const float>) {
            ++visits;
            stop.request_stop();
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled, session_->visitVariants(sequence, tokens, variants, visit,
                                                                    {.stop = stop.get_token()}));
        QVERIFY(visits > 0 && visits < variants.size());
        QCOMPARE(session_->memory().plan.pages, 1U);
        LAMELLA_VERIFY_ERROR(session_->visitVariants(sequence, tokens, {{{ablation(3, 0)}}}, visit),
                             "no layer 3");
    }

    void goingBackAndForthBetweenEditsRecordsNothingAgain() {
        Sequence plain;
        Sequence edited = plain.edited({ablation(2, 1)});
        const auto takeTurns = [&] {
            for (Sequence* sequence : {&plain, &edited}) {
                session_->decode(*sequence, 1);
                session_->inspect(*sequence, sequence->tokens(), 0);
            }
            return session_->counters().recordings;
        };
        takeTurns();
        const std::uint64_t recordings = takeTurns();
        QCOMPARE(takeTurns(), recordings);
    }

    void cleanupTestCase() { session_.reset(); }
};

LAMELLA_SUITE(SessionBatchesTest);
#include "session_batches_test.moc"
