#include "backend/backend.h"
#include "base/timing.h"
#include "seeded_model.h"
#include "session/operation_timing.h"
#include "session/placement.h"
#include "session/session.h"
#include "support/suite.h"

#include <random>

using namespace lamella;

class SessionTest : public QObject {
    Q_OBJECT

    static constexpr std::uint32_t vocab = 50;
    static constexpr std::uint32_t context = 400;
    const ModelSpec spec_{
        .layers = 2, .hidden = 36, .ffn = 44, .heads = 4, .kvHeads = 2, .headDim = 12, .vocab = vocab};
    std::unique_ptr<Session> session_;

    std::vector<float> predict(Sequence& sequence, std::span<const TokenId> tokens) {
        const std::span<const float> logits = session_->predict(sequence, tokens);
        return {logits.begin(), logits.end()};
    }

    std::vector<float> predictAfresh(std::span<const TokenId> tokens, std::vector<Probe> edits = {}) {
        Sequence sequence = Sequence().edited(std::move(edits));
        return predict(sequence, tokens);
    }

    bool planHolds() const {
        const MemoryReport memory = session_->memory();
        return memory.plan.totalBytes() == memory.allocatedBytes;
    }

    static SessionOptions sessionOptions(bool exact) {
        QFETCH_GLOBAL(const QString, device);
        QFETCH_GLOBAL(const std::uint32_t, gpuLayers);
        return {.device = device.toStdString(), .context = context, .exact = exact, .gpuLayers = gpuLayers};
    }

    /// Five a layer, and one for each end: the embedding or the supplied residual, and the logits.
    static std::uint64_t dispatchesAStep() {
        const std::uint32_t layers = sessionOptions(true).gpuLayers.value_or(0);
        return layers == 0 ? 0 : 5 * layers + 2;
    }

private slots:
    void initTestCase_data() {
        QTest::addColumn<QString>("device");
        QTest::addColumn<std::uint32_t>("gpuLayers");
        QTest::newRow("vulkan") << "vulkan" << 2U;
        QTest::newRow("split") << "vulkan" << 1U;
        QTest::newRow("cpu") << "cpu" << 0U;
    }

    void init() {
        session_ = std::make_unique<Session>(test::seededModel(spec_, DType::BF16), sessionOptions(true));
    }

    void cleanup() {
        QCOMPARE(session_->memory().plan.pages, 0U);
        QVERIFY(planHolds());
    }

    void decodeIsRecordedOnceAndTakesFiveDispatchesALayer() {
        Sequence sequence;
        session_->decode(sequence, 0);
        const BackendCounters before = session_->counters();
        for (const TokenId token : test::seededTokens(140, vocab)) {
            session_->decode(sequence, token);
        }
        QCOMPARE(session_->memory().plan.pages, 3U);
        QCOMPARE(session_->counters().recordings, before.recordings);
        QCOMPARE(session_->counters().dispatches - before.dispatches, 140U * dispatchesAStep());
    }

    void replayGivesDecodesLogitsBitForBitWithOneMoreDispatchALayer() {
        const Tokens tokens = test::seededTokens(135, vocab);
        Sequence sequence;
        std::map<std::uint32_t, std::vector<float>> written;
        for (const std::uint32_t position : {0U, 63U, 64U, 134U}) {
            written[position] = predict(sequence, std::span(tokens).first(position + 1));
        }
        for (const auto& [position, logits] : written) {
            const Session::CacheRow row = session_->cacheRow(sequence, 1, 1, position);
            const std::uint64_t before = session_->counters().dispatches;
            const Trace trace = session_->inspect(sequence, tokens, position);
            QCOMPARE(session_->counters().dispatches - before, dispatchesAStep() + session_->gpuLayers());
            LAMELLA_VERIFY_CLOSE(trace.at(Tap::Logits).values, logits, 0, "the replay");
            LAMELLA_VERIFY_CLOSE(trace.at(Tap::RotatedKey, 1).row(1), row.key, 0, "the key");
            QCOMPARE(trace.at(Tap::Pattern, 1).columns, position + 1);
            QVERIFY(sequence.tokens() == tokens);
        }
    }

    void inspectingAnotherTokenLeavesTheCache() {
        Tokens tokens = test::seededTokens(20, vocab);
        Sequence sequence;
        session_->prefill(sequence, tokens);
        const Session::CacheRow before = session_->cacheRow(sequence, 0, 0, 9);
        tokens[9] = (tokens[9] + 1) % vocab;
        const Trace trace = session_->inspect(sequence, tokens, 9, {1, 2});
        QVERIFY(session_->cacheRow(sequence, 0, 0, 9).value == before.value);
        QVERIFY(!trace.taps.contains({Tap::Query, 0}) && trace.taps.contains({Tap::Query, 1}));
    }

    void aForkCopiesOnlyThePageItWrites() {
        const Tokens tokens = test::seededTokens(150, vocab);
        Sequence sequence;
        session_->prefill(sequence, tokens);
        Sequence fork = sequence;
        QCOMPARE(session_->memory().plan.pages, 3U);
        session_->decode(fork, 1);
        QCOMPARE(session_->memory().plan.pages, 4U);
        session_->decode(sequence, 2);
        QCOMPARE(session_->memory().plan.pages, 4U);
    }

    void anyMixOfForksAndRewindsMatchesAFreshRun() {
        std::mt19937 random(7);
        std::vector<Sequence> sequences(3);
        for (int round = 0; round < 25; ++round) {
            Sequence& sequence = sequences[random() % 3];
            sequence = Sequence(sequences[random() % 3]);
            Tokens tokens = sequence.tokens();
            tokens.resize(std::min<std::size_t>(tokens.size(), random() % 300));
            const Tokens added = test::seededTokens(1 + random() % 90, vocab, random());
            tokens.insert(tokens.end(), added.begin(), added.end());
            LAMELLA_VERIFY_CLOSE(predict(sequence, tokens), predictAfresh(tokens), 1e-4, "a fork");
            QVERIFY(planHolds());
        }
    }

    void scoringGivesThePredictionsAtEveryPosition() {
        const Tokens tokens = test::seededTokens(140, vocab);
        std::vector<std::vector<float>> scored;
        Sequence sequence;
        session_->visitLogits(sequence, tokens, [&](std::uint32_t position, std::span<const float> logits) {
            scored.resize(position);
            scored.emplace_back(logits.begin(), logits.end());
        });
        QCOMPARE(scored.size(), tokens.size());
        for (const std::uint32_t position : {0U, 127U, 128U, 139U}) {
            LAMELLA_VERIFY_CLOSE(scored[position], predictAfresh(std::span(tokens).first(position + 1)), 1e-4,
                                 "a score");
        }
    }

    void anEditRunsOnAForkFromItsFirstPosition() {
        const Tokens tokens = test::seededTokens(100, vocab);
        Sequence original;
        const std::vector<float> unedited = predict(original, tokens);
        Probe edit = ablation(0, 1);
        edit.positions = {70};
        Sequence fork = original.edited({edit});
        QCOMPARE(fork.size(), 70U);
        const std::vector<float> edited = predict(fork, tokens);
        LAMELLA_VERIFY_CLOSE(edited, predictAfresh(tokens, {edit}), 1e-4, "the fork");
        QVERIFY(test::relativeError(edited, unedited) > 1e-2);
        const Trace trace = session_->inspect(fork, tokens, 99);
        LAMELLA_VERIFY_CLOSE(trace.at(Tap::Mixed, 0).row(1), std::vector<float>(spec_.headDim), 0,
                             "the ablated head");
        QVERIFY(predict(original, tokens) == unedited);
    }

    void manyRowsAtOnceAreThoseOfEachReplay() {
        const Tokens tokens = test::seededTokens(200, vocab);
        Sequence sequence;
        const std::vector<float> logits = predict(sequence, tokens);
        const std::size_t width = std::size_t{spec_.heads} * spec_.headDim;
        for (const std::uint32_t layer : {0U, 1U}) {
            const std::vector<float> queries =
                session_->tapRows(sequence, {Tap::RotatedQuery, layer}, {30, 190});
            const std::vector<float> keys = session_->cacheRows(sequence, layer, 1, false, {30, 190});
            QCOMPARE(queries.size(), 160 * width);
            for (const std::size_t position : {30U, 64U, 189U}) {
                const Trace trace = session_->inspect(sequence, tokens, position);
                LAMELLA_VERIFY_CLOSE(std::span(queries).subspan((position - 30) * width, width),
                                     trace.at(Tap::RotatedQuery, layer).values, 1e-4, "a query");
                LAMELLA_VERIFY_CLOSE(std::span(keys).subspan((position - 30) * spec_.headDim, spec_.headDim),
                                     trace.at(Tap::RotatedKey, layer).row(1), 1e-4, "a key");
            }
        }
        QVERIFY(predict(sequence, tokens) == logits);
    }

    void everyTapIsTheSameAsOnTheProcessorAlone() {
        const Tokens tokens = test::seededTokens(70, vocab);
        Session other(test::seededModel(spec_, DType::BF16),
                      {.device = "cpu", .threads = 3, .context = context, .exact = true});
        Sequence ours;
        Sequence theirs;
        const Trace trace = session_->inspect(ours, tokens, 69);
        const Trace expected = other.inspect(theirs, tokens, 69);
        QCOMPARE(trace.taps.size(), expected.taps.size());
        // The number of threads changes nothing at all.
        const double tolerance = session_->device().kind == DeviceKind::Processor ? 0 : 1e-4;
        for (const auto& [tap, tensor] : expected.taps) {
            LAMELLA_VERIFY_CLOSE(trace.taps.at(tap).values, tensor.values, tolerance, nameOf(tap));
        }
    }

    void timedOperationsCoverTheModelAndChangeNothing() {
        const Tokens tokens = test::seededTokens(30, vocab);
        Sequence sequence;
        const std::vector<float> untimed = predict(sequence, tokens);
        std::vector<float> logits;
        std::vector<OperationTiming> timings;
        const double wall =
            secondsFor([&] { timings = session_->timed([&] { logits = predict(sequence, tokens); }); });
        QVERIFY(logits == untimed);
        OperationTiming total;
        for (const OperationTiming& timing : timings) {
            total.seconds += timing.seconds;
            total.multiplyAdds += timing.multiplyAdds;
        }
        QVERIFY(total.seconds > 0 && total.seconds <= wall);
        // Two layers' matrices and attention over 30 positions, and the logits.
        QCOMPARE(total.multiplyAdds, 2U * (36 * (48 + 24 + 24 + 48 + 3 * 44) + 2 * 30 * 48) + 36 * vocab);
        QCOMPARE(std::ranges::count(timings, "attention", &OperationTiming::name), 2);
    }

    void aFullContextIsWhatThePlannerSaid() {
        Session session(test::seededModel(spec_, DType::BF16), sessionOptions(true));
        const Tokens tokens = test::seededTokens(context, vocab);
        Sequence sequence;
        session.prefill(sequence, tokens);
        session.inspect(sequence, tokens, context - 1);
        const Placement placement =
            place(spec_, weightsOf(spec_, DType::BF16), sessionOptions(true), listDevices());
        QCOMPARE(session.memory().parts.size(), placement.parts.size());
        for (std::size_t part = 0; part < placement.parts.size(); ++part) {
            QCOMPARE(session.memory().parts[part].allocatedBytes, placement.parts[part].plan.totalBytes());
        }
        LAMELLA_VERIFY_ERROR(session.decode(sequence, 0), "context is full");
        QVERIFY(sequence.tokens() == tokens);
    }

    void aCancelledPrefillKeepsWhatItFinished() {
        const Tokens tokens = test::seededTokens(50, vocab);
        Sequence sequence;
        session_->prefill(sequence, std::span(tokens).first(10));
        std::stop_source stop;
        stop.request_stop();
        QVERIFY_THROWS_EXCEPTION(Cancelled, session_->prefill(sequence, tokens, {.stop = stop.get_token()}));
        QCOMPARE(sequence.size(), 10U);
        LAMELLA_VERIFY_CLOSE(predict(sequence, tokens), predictAfresh(tokens), 1e-4, "the resumed prefill");
    }

    void badRequestsAreExplained() {
        LAMELLA_VERIFY_ERROR(predictAfresh({}), "no tokens");
        LAMELLA_VERIFY_ERROR(predictAfresh(Tokens{1, vocab}), "no token 50");
        LAMELLA_VERIFY_ERROR(predictAfresh(Tokens{1}, {ablation(2, 0)}), "no layer 2");
        LAMELLA_VERIFY_ERROR(predictAfresh(Tokens{1}, {ablation(0, 4)}), "no head 4");
        LAMELLA_VERIFY_ERROR(openBackend({.device = "vulkan:99"}), "Choose from auto, cpu, vulkan:");
        LAMELLA_VERIFY_ERROR(openBackend({.device = "cpu:z80"}), "can be cpu, cpu:");
    }

    void aValuePastTheCachesRangeIsAnErrorAndIsNotClamped() {
        Session session(test::seededModel(spec_, DType::BF16), sessionOptions(false));
        Sequence sequence = Sequence().edited({{.kind = ProbeKind::Replace,
                                                .at = {Tap::Value},
                                                .unit = 0,
                                                .values = std::vector<float>(spec_.headDim, 7e4F)}});
        LAMELLA_VERIFY_ERROR(session.decode(sequence, 1), "bf16 or f32 cache");
    }

    void cleanupTestCase() { session_.reset(); }
};

LAMELLA_SUITE(SessionTest);
#include "session_test.moc"
