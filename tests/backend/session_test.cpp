#include "backend/backend.h"
#include "seeded_model.h"
#include "session/model_planner.h"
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

private slots:
    void initTestCase() {
        session_ = std::make_unique<Session>(test::seededModel(spec_, DType::BF16),
                                             SessionOptions{.context = context, .exact = true});
    }

    void cleanup() {
        QCOMPARE(session_->memory().plan.pages, 0U);
        QVERIFY(planHolds());
    }

    void decodeIsRecordedOnceAndTakesSixDispatchesALayer() {
        Sequence sequence;
        session_->decode(sequence, 0);
        const BackendCounters before = session_->counters();
        for (const TokenId token : test::seededTokens(140, vocab)) {
            session_->decode(sequence, token);
        }
        QCOMPARE(session_->memory().plan.pages, 3U);
        QCOMPARE(session_->counters().recordings, before.recordings);
        QCOMPARE(session_->counters().dispatches - before.dispatches, 140U * (6 * spec_.layers + 2));
    }

    void replayGivesDecodesLogitsBitForBitInAsManyDispatches() {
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
            QCOMPARE(session_->counters().dispatches - before, 6U * spec_.layers + 2);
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

    void aFullContextIsWhatThePlannerSaid() {
        Session session(test::seededModel(spec_, DType::BF16), {.context = context, .exact = true});
        const Tokens tokens = test::seededTokens(context, vocab);
        Sequence sequence;
        session.prefill(sequence, tokens);
        session.inspect(sequence, tokens, context - 1);
        const ModelPlanner planner(spec_, weightsOf(spec_, DType::BF16), session.traits());
        QCOMPARE(session.memory().allocatedBytes,
                 planner.plan(Workload::full(context, 1, DType::F32)).totalBytes());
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
        LAMELLA_VERIFY_ERROR(openBackend({.device = "vulkan:99"}), "Choose from auto, vulkan:");
    }

    void aValuePastTheCachesRangeIsAnErrorAndIsNotClamped() {
        Session session(test::seededModel(spec_, DType::BF16), {.context = context});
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
