#include "support/suite.h"
#include "text/logits.h"
#include "text/sampler.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

using namespace lamella;

class SamplerTest : public QObject {
    Q_OBJECT

    static constexpr float infinity = std::numeric_limits<float>::infinity();

    /// In steps of 1/16, so that there are ties.
    static std::vector<float> randomLogits(std::mt19937& random, std::size_t count, std::size_t spread) {
        std::vector<float> logits(count);
        std::ranges::generate(logits, [&] { return static_cast<float>(random() % (spread * 16)) / 16 - 2; });
        return logits;
    }

    static Tokens sortedIds(const std::vector<float>& logits) {
        Tokens ids(logits.size());
        std::iota(ids.begin(), ids.end(), 0);
        std::ranges::stable_sort(ids, [&](TokenId a, TokenId b) { return logits[a] > logits[b]; });
        return ids;
    }

    /// Each step as it is defined, with a full sort.
    static std::vector<double> distribution(const std::vector<float>& logits, const Sampling& settings) {
        const Tokens ids = sortedIds(logits);
        std::vector<double> odds(logits.size());
        const auto normalise = [&] {
            const double total = std::accumulate(odds.begin(), odds.end(), 0.0);
            std::ranges::transform(odds, odds.begin(), [&](double value) { return value / total; });
        };
        for (std::size_t rank = 0; rank < (settings.topK > 0 ? settings.topK : ids.size()); ++rank) {
            odds[ids[rank]] = std::exp(double{logits[ids[rank]]} / settings.temperature);
        }
        normalise();
        double before = 0;
        for (const TokenId id : ids) {
            const bool kept = before < settings.topP && odds[id] >= settings.minP * odds[ids[0]];
            before += odds[id];
            odds[id] *= kept ? 1 : 0;
        }
        normalise();
        return odds;
    }

private slots:
    void summariesMatchDoublePrecision() {
        std::mt19937 random(4);
        for (const std::size_t size : {1, 3, 63, 64, 65, 1000, 49152}) {
            for (const unsigned spread : {1, 20, 300}) {
                const std::vector<float> logits = randomLogits(random, size, spread);
                const double total =
                    std::accumulate(logits.begin(), logits.end(), 0.0,
                                    [](double sum, double logit) { return sum + std::exp(logit); });
                QVERIFY(std::abs(logSumExp(logits) - std::log(total)) < 3e-7);
                const Tokens ids = sortedIds(logits);
                const std::vector<Candidate> best = likeliest(logits, 40);
                QCOMPARE(best.size(), std::min<std::size_t>(size, 40));
                for (std::size_t i = 0; i < best.size(); ++i) {
                    QCOMPARE(best[i].id, ids[i]);
                    QVERIFY(std::abs(best[i].probability - std::exp(double{logits[ids[i]]}) / total) < 3e-7);
                }
            }
        }
    }

    void drawsFollowTheFilteredDistribution() {
        constexpr int draws = 10000;
        std::mt19937 random(5);
        const std::vector<float> logits = randomLogits(random, 200, 2);
        for (const Sampling& settings :
             std::vector<Sampling>{{},
                                   {.temperature = 0.3F},
                                   {.topK = 7},
                                   {.topP = 0.1F},
                                   {.topP = 0.8F},
                                   {.minP = 0.5F},
                                   {.temperature = 0.5F, .topK = 90, .topP = 0.9F, .minP = 0.3F}}) {
            const std::vector<double> expected = distribution(logits, settings);
            std::vector<int> counts(logits.size());
            Sampler sampler(settings);
            for (int i = 0; i < draws; ++i) {
                ++counts[sampler.choose(logits, {})];
            }
            for (std::size_t id = 0; id < logits.size(); ++id) {
                const double mean = expected[id] * draws;
                QVERIFY2(std::abs(counts[id] - mean) <= 5 * std::sqrt(mean), qPrintable(QString::number(id)));
            }
        }
    }

    void oddsAreTheFilteredDistribution() {
        std::mt19937 random(6);
        const std::vector<float> logits = randomLogits(random, 300, 6);
        for (const Sampling& settings : {Sampling{}, Sampling{.temperature = 0.7F, .topK = 20, .topP = 0.9F},
                                         Sampling{.temperature = 2, .minP = 0.3F}}) {
            const std::vector<double> expected = distribution(logits, settings);
            const std::vector<float> odds = Sampler(settings).odds(logits, {});
            for (std::size_t id = 0; id < logits.size(); ++id) {
                QVERIFY(std::abs(odds[id] - expected[id]) < 1e-6);
            }
        }
        QCOMPARE(Sampler({.temperature = 0}).odds(logits, {})[sortedIds(logits)[0]], 1.F);
    }

    void entropyMatchesDoublePrecision() {
        std::mt19937 random(7);
        for (const std::size_t size : {1, 65, 49152}) {
            std::vector<float> logits = randomLogits(random, size, 20);
            double entropy = 0;
            for (const double probability : distribution(logits, {})) {
                entropy -= probability > 0 ? probability * std::log(probability) : 0;
            }
            logits.push_back(-infinity);
            QVERIFY(std::abs(spreadOf(logits).entropy - entropy) < 1e-5);
            QVERIFY(std::abs(spreadOf(logits).logTotal - logSumExp(logits)) < 1e-5);
        }
    }

    void everyWayToBeGreedyTakesTheLowestBestId() {
        const std::vector<float> logits{1, -infinity, 3, 3};
        for (const Sampling& settings : std::vector<Sampling>{{.temperature = 0}, {.topK = 1}, {.topP = 0}}) {
            QCOMPARE(Sampler(settings).choose(logits, {}), 2U);
        }
        QCOMPARE(Sampler({.temperature = 1e-42F}).choose(std::vector<float>{1, 2, 0}, {}), 1U);
    }

    void thePenaltyAppliesOnceAndLowersEitherSign() {
        Sampler sampler({.repetitionPenalty = 2, .temperature = 0});
        QCOMPARE(sampler.choose(std::vector<float>{4, 3}, Tokens{0}), 1U);
        QCOMPARE(sampler.choose(std::vector<float>{4, 1.5}, Tokens{0, 0, 99}), 0U);
        QCOMPARE(sampler.choose(std::vector<float>{-2, -3}, Tokens{0}), 1U);
    }

    void aSeedFixesTheDraws() {
        const std::vector<float> even(256);
        Sampler sampler({.seed = 42});
        std::mt19937_64 engine(42);
        for (int i = 0; i < 100; ++i) {
            QCOMPARE(sampler.choose(even, {}), engine() >> 56U);
        }
    }

    void badNumbersAreRefused() {
        LAMELLA_VERIFY_ERROR(Sampler({.repetitionPenalty = 0}), "repetition penalty");
        LAMELLA_VERIFY_ERROR(Sampler({.temperature = -1}), "temperature");
        LAMELLA_VERIFY_ERROR(Sampler({.temperature = infinity}), "temperature");
        LAMELLA_VERIFY_ERROR(Sampler({.topP = 1.5F}), "top-p");
        LAMELLA_VERIFY_ERROR(Sampler({.minP = std::nanf("")}), "min-p");
        for (const float bad : {std::nanf(""), infinity}) {
            std::vector<float> logits(100);
            logits[70] = bad;
            LAMELLA_VERIFY_ERROR(Sampler({.temperature = 0}).choose(logits, {}), "not finite");
            LAMELLA_VERIFY_ERROR(logSumExp(logits), "not finite");
        }
    }
};

LAMELLA_SUITE(SamplerTest);
#include "sampler_test.moc"
