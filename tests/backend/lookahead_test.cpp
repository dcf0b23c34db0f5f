#include "backend/backend.h"
#include "seeded_model.h"
#include "session/generation.h"
#include "support/suite.h"

#include <random>

using namespace lamella;

Q_DECLARE_METATYPE(lamella::Sampling)

class LookaheadTest : public QObject {
    Q_OBJECT

    static constexpr std::uint32_t vocab = 5003;
    static constexpr std::uint32_t written = 70;
    const Tokens prompt_ = test::seededTokens(9, vocab);
    std::unique_ptr<Session> session_;

    /// With the host's sampler alone, and no step ahead.
    Tokens writtenInTurn(const Sampling& sampling) {
        Sampler sampler(sampling);
        Sequence sequence;
        Tokens tokens = prompt_;
        while (tokens.size() < prompt_.size() + written) {
            tokens.push_back(sampler.choose(session_->predict(sequence, tokens), tokens));
        }
        return tokens;
    }

private slots:
    void initTestCase() {
        const ModelSpec spec{
            .layers = 2, .hidden = 32, .ffn = 32, .heads = 2, .kvHeads = 1, .headDim = 16, .vocab = vocab};
        session_ = std::make_unique<Session>(test::seededModel(spec, DType::F16),
                                             SessionOptions{.device = "vulkan", .context = 200});
    }

    void theDeviceDrawsWhatTheHostWill_data() {
        QTest::addColumn<Sampling>("sampling");
        QTest::newRow("greedy") << Sampling{.temperature = 0};
        QTest::newRow("greedy, with a penalty") << Sampling{.repetitionPenalty = 1.5F, .temperature = 0};
        QTest::newRow("temperature") << Sampling{.temperature = 0.7F, .seed = 1};
        QTest::newRow("min-p") << Sampling{.minP = 0.1F, .seed = 2};
        QTest::newRow("top-k") << Sampling{.topK = 40, .seed = 3};
        QTest::newRow("top-p") << Sampling{.temperature = 0.2F, .topP = 0.7F, .seed = 4};
        QTest::newRow("all") << Sampling{1.2F, 0.9F, 64, 0.8F, 0.3F, 5};
    }

    void theDeviceDrawsWhatTheHostWill() {
        QFETCH(const Sampling, sampling);
        const Tokens expected = writtenInTurn(sampling);
        const BackendCounters before = session_->counters();
        Sequence sequence;
        Generation generation(*session_, sequence, prompt_, {.sampling = sampling, .maxTokens = written});
        while (generation.next()) {
        }
        QVERIFY(generation.tokens() == expected);
        // All but the first step, and the one that opens the second page.
        QCOMPARE(session_->counters().stepsAhead - before.stepsAhead, written - 2);
        QVERIFY(session_->counters().recordings - before.recordings <= 3);
    }

    void wrongGuessesChangeNothingAndSoonStop() {
        // The nucleus is far longer than the device's shortlist.
        const Sampling sampling{.temperature = 2, .topP = 0.95F, .seed = 6};
        const Tokens expected = writtenInTurn(sampling);
        const std::uint64_t before = session_->counters().submissions;
        Sequence sequence;
        Generation generation(*session_, sequence, prompt_, {.sampling = sampling, .maxTokens = written});
        while (generation.next()) {
        }
        QVERIFY(generation.tokens() == expected);
        // One for the prompt and one for each step; the rest were wasted.
        QVERIFY(session_->counters().submissions - before <= 1 + written + 3);
    }

    void anythingMayComeBetweenTwoSteps() {
        const Sampling sampling{.topK = 20, .seed = 7};
        const Tokens expected = writtenInTurn(sampling);
        std::mt19937 random(8);
        Sequence sequence;
        Sequence fork;
        Generation generation(*session_, sequence, prompt_, {.sampling = sampling, .maxTokens = written});
        while (generation.next()) {
            const std::vector<float> logits(generation.logits().begin(), generation.logits().end());
            switch (random() % 6) {
            case 0:
                LAMELLA_VERIFY_CLOSE(session_->inspect(sequence, generation.tokens(), sequence.size() - 1)
                                         .at(Tap::Logits)
                                         .values,
                                     logits, 0, "a replay");
                break;
            case 1:
                fork = sequence;
                break;
            case 2:
                session_->decode(fork, 1);
                break;
            case 3:
                fork = {};
                break;
            default:
                break;
            }
        }
        QVERIFY(generation.tokens() == expected);
    }

    void aReplyCanBeDroppedWhileAStepRuns() {
        const std::uint64_t before = session_->memory().allocatedBytes;
        {
            Sequence sequence;
            Generation generation(*session_, sequence, prompt_, {});
            QVERIFY(generation.next());
            std::stop_source stop;
            stop.request_stop();
            QVERIFY_THROWS_EXCEPTION(Cancelled, generation.next({.stop = stop.get_token()}));
            QVERIFY(generation.next());
        }
        QCOMPARE(session_->memory().allocatedBytes, before);
    }

    void cleanupTestCase() { session_.reset(); }
};

LAMELLA_SUITE(LookaheadTest);
#include "lookahead_test.moc"
