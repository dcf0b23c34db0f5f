#include "tiny_models.h"

#include "analysis/compared_settings.h"
#include "analysis/comparison.h"
#include "analysis/drift.h"
#include "analysis/scoring.h"
#include "hub/hub.h"
#include "session/placement.h"
#include "support/suite.h"

#include <QScopeGuard>
#include <QTemporaryDir>

#include <cmath>
#include <random>

using namespace lamella;

namespace {

ModelSetup comparedSample(const char* name, DType cache = DType::F16) {
    return {Model::open(locateModel(name)), {.device = "cpu", .threads = 1, .kvType = cache}};
}

/// Longer than two of the pieces that a comparison takes at once.
Tokens comparedTokens(std::size_t count = 300) {
    std::mt19937 random(5);
    Tokens tokens(count);
    std::ranges::generate(tokens, [&] { return random() % 1024; });
    return tokens;
}

} // namespace

class ComparisonTest : public QObject {
    Q_OBJECT

private slots:
    void klFollowsItsDefinition() {
        const std::vector<float> first{std::log(0.5F), std::log(0.25F), std::log(0.25F)};
        const std::vector<float> second{7, 7 + std::log(8.0F), 7};
        const ComparedPosition at = compareLogits(first, second, 2);
        QVERIFY(std::abs(at.kl - (0.5 * std::log(5) + 0.25 * std::log(0.25 / 0.8) + 0.25 * std::log(2.5))) <
                1e-6);
        QVERIFY(at.likeliest.first.id == 0 && at.likeliest.second.id == 1 && at.differs());
        QVERIFY(std::abs(at.nextLogProbability->second - std::log(0.1)) < 1e-6);
        QCOMPARE(at.choices.size(), 3U);
        QCOMPARE(at.choices.front().id, 1U);
    }

    void klIsPositiveAndIgnoresAShift() {
        std::mt19937 random(11);
        for (int round = 0; round < 200; ++round) {
            std::vector<float> first(2 + random() % 300);
            std::ranges::generate(first, [&] { return static_cast<float>(random() % 4096) / 8 - 256; });
            std::vector<float> second = first;
            std::ranges::for_each(second, [](float& logit) { logit += 1000; });
            QCOMPARE(compareLogits(first, second, {}).kl, 0.0);
            std::ranges::shuffle(second, random);
            const double kl = compareLogits(first, second, {}).kl;
            QVERIFY(std::isfinite(kl) && kl > -1e-12);
        }
    }

    void aModelAgainstItselfDiffersNowhere() {
        const Tokens tokens = comparedTokens();
        ModelPair pair({comparedSample("sample"), comparedSample("sample")}, tokens.size(),
                       Loading::Together);
        const Comparison comparison = compareModels(pair, tokens);
        QVERIFY(std::ranges::all_of(comparison.positions, [](const auto& at) { return at.kl == 0; }));
        const ComparisonSummary summary = summaryOf(comparison);
        QVERIFY(!summary.firstDifference && summary.agreement == 1 && summary.positions == tokens.size());
        QVERIFY(!driftAt(pair, tokens, 200)->first);
        QVERIFY(std::ranges::none_of(settingsOf(pair.setups()), &ComparedSetting::differs));

        const ModelPair::Loaded loaded = pair.use(Side::First);
        const double perplexity = *scoreTokens(loaded.session, loaded.sequence, tokens).perplexity;
        QVERIFY(std::abs(summary.perplexity->second / perplexity - 1) < 1e-5);
    }

    void inTurnGivesTheSameFiguresAndLeavesNoFile() {
        const QTemporaryDir folder;
        const auto restore = qScopeGuard([before = qgetenv("TMPDIR")] {
            before.isNull() ? qunsetenv("TMPDIR") : qputenv("TMPDIR", before);
        });
        qputenv("TMPDIR", folder.path().toUtf8());
        const Tokens tokens = comparedTokens();
        const BySide<ModelSetup> setups{comparedSample("sample"), comparedSample("sample-base")};
        const Tokenizer& tokenizer = setups.first.model->tokenizer;
        ModelPair together(setups, tokens.size(), Loading::Together);
        ModelPair inTurn(setups, tokens.size(), Loading::InTurn);
        const Comparison expected = compareModels(together, tokens);
        QVERIFY(summaryOf(expected).meanKl > 0.1);
        QCOMPARE(tableOf(compareModels(inTurn, tokens), tokenizer).text(),
                 tableOf(expected, tokenizer).text());
        QCOMPARE(driftAt(inTurn, tokens, 9)->first->at, TapId{Tap::Embedding});
        // Using the second has unloaded the first, and its cache with it.
        QVERIFY(inTurn.use(Side::First).sequence.size() > 0);
        inTurn.use(Side::Second);
        QCOMPARE(inTurn.use(Side::First).sequence.size(), 0U);
        QVERIFY(QDir(folder.path()).isEmpty());

        qputenv("TMPDIR", folder.filePath("absent").toUtf8());
        LAMELLA_VERIFY_ERROR(compareModels(inTurn, tokens), "set TMPDIR to another folder");
    }

    void modelsThatDoNotFitTogetherRunInTurn() {
        BySide<ModelSetup> setups{comparedSample("sample"), comparedSample("sample-base")};
        QCOMPARE(loadingFor(setups, 100), Loading::Together);
        // Only the shapes are read. Each of these takes more than half of the memory.
        Model large = *setups.first.model;
        const auto grow = [&large](std::uint32_t layers) {
            large.spec.layers = layers;
            large.weights = weightsOf(large.spec, DType::F32);
            std::uint64_t bytes = 0;
            std::ranges::for_each(large.weights, [&](const Weight& weight) { bytes += weight.bytes(); });
            return bytes;
        };
        large.spec.hidden = 4096;
        large.spec.ffn = 16384;
        const double layers = 0.55 * usableBytes(processorDevice()) / grow(1);
        grow(std::min(static_cast<std::uint32_t>(std::ceil(layers)), 1024U));
        setups.second.model = std::make_shared<const Model>(large);
        QCOMPARE(loadingFor(setups, 100), Loading::Together);
        setups.first.model = setups.second.model;
        QCOMPARE(loadingFor(setups, 100), Loading::InTurn);
    }

    void aCoarserCacheFirstShowsInTheAttentionWeights() {
        const Tokens tokens = comparedTokens(40);
        ModelPair pair({comparedSample("sample"), comparedSample("sample", DType::Q8_0)}, tokens.size(),
                       Loading::Together);
        const Drift drift = *driftAt(pair, tokens, 39);
        QCOMPARE(drift.first->at, TapId{Tap::Pattern});
        QCOMPARE(*drift.differenceAt({Tap::RotatedKey, 0}), 0.0);
        QVERIFY(drift.steepest->after > drift.steepest->before);
        QCOMPARE(drift.steps.back().at.tap, Tap::Logits);
        const std::vector<ComparedSetting> settings = settingsOf(pair.setups());
        QVERIFY(settings[0].name == "KV cache" && settings[0].differs() && !settings[1].differs());
    }

    void onlyTheCountedPositionsAreSummed() {
        Comparison comparison{{1, 2, 3}, std::vector<ComparedPosition>(3)};
        comparison.positions[0] = {.kl = 9, .likeliest = {{1}, {2}}, .nextLogProbability = {{-9, -9}}};
        comparison.positions[1] = {.kl = 1, .nextLogProbability = {{-1, -2}}};
        comparison.positions[2] = {.kl = 3, .likeliest = {{1}, {2}}};
        const ComparisonSummary summary = summaryOf(comparison, {false, true, true});
        QVERIFY(summary.meanKl == 2 && summary.highestKlAt == 2 && summary.firstDifference == 2U);
        QVERIFY(summary.agreement == 0.5 && summary.perplexity->second == std::exp(2));
    }

    void anotherVocabularyOrTooLongAnInputIsRefused() {
        const test::TinyFolder folder;
        const ModelSetup sample = comparedSample("sample");
        LAMELLA_VERIFY_ERROR(ModelPair({sample, {folder.open()}}, 4, Loading::Together),
                             "different vocabularies: one has 1,024 tokens");
        LAMELLA_VERIFY_ERROR(ModelPair({sample, sample}, 513, Loading::Together), "holds 512");
    }

    void paddingIsNoDifferenceOfVocabulary() {
        const auto sample = comparedSample("sample").model;
        Model padded = *sample;
        padded.spec.vocab += 64;
        requireSameVocabulary(*sample, padded);
        padded.spec.vocab = 1000;
        LAMELLA_VERIFY_ERROR(requireSameVocabulary(*sample, padded), "and the other 1,000");
    }

    void cancellingStopsBetweenPieces() {
        const Tokens tokens = comparedTokens();
        ModelPair pair({comparedSample("sample"), comparedSample("sample")}, tokens.size(),
                       Loading::Together);
        std::stop_source source;
        std::uint64_t reached = 0;
        const auto stop = [&](std::uint64_t done, std::uint64_t total) {
            QCOMPARE(total, 600U);
            reached = done;
            source.request_stop();
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled, compareModels(pair, tokens, {stop, source.get_token()}));
        QCOMPARE(reached, 128U);
    }
};

LAMELLA_SUITE(ComparisonTest);
#include "comparison_test.moc"
