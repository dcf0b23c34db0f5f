#include "analysis/arithmetic_steps.h"
#include "analysis/attribution.h"
#include "analysis/explained_sum.h"
#include "analysis/pooling.h"
#include "analysis/prediction.h"
#include "analysis/statistics.h"
#include "hub/hub.h"
#include "session/session.h"
#include "support/suite.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>

using namespace lamella;

class AnalysisTest : public QObject {
    Q_OBJECT

    std::shared_ptr<const Model> model_;
    Trace trace_;

    static bool near(double left, double right) { return std::abs(left - right) <= 1e-3; }

private slots:
    void initTestCase() {
        model_ = Model::open(locateModel("sample"));
        Session session(model_, {.exact = true});
        Sequence sequence;
        const Tokens tokens = model_->tokenizer.encode(model_->suggestedPrompts.at(0));
        trace_ = session.inspect(sequence, tokens, static_cast<std::uint32_t>(tokens.size()) - 1);
    }

    void statisticsCountWhatIsNotFinite() {
        const std::vector<float> values{3, std::numeric_limits<float>::infinity(), -4, std::nanf("")};
        const Statistics statistics = statisticsOf(values);
        QCOMPARE(statistics.minimum, -4.0);
        QCOMPARE(statistics.mean, -0.5);
        QCOMPARE(statistics.rms, std::sqrt(12.5));
        QCOMPARE(statistics.notFinite, 2U);
        QCOMPARE(magnitudePercentile(values, 0.99), 4.0F);
        QCOMPARE(strongest(values, 9), (std::vector<std::uint32_t>{3, 1, 2, 0}));
        QCOMPARE(fewestHolding(std::vector<float>{1, -3, 2, 2.5}, 0.5), 2U);
    }

    void anOutlierDoesNotSetTheScale() {
        std::vector<float> values(200);
        std::iota(values.begin(), values.end(), 1.0F);
        values.back() = -27000;
        QCOMPARE(stripScale(values, poolVector(values, {}, 200)), 198.0F);
    }

    void poolingKeepsEachCellsLargest() {
        std::mt19937 random(5);
        const auto upTo = [&](std::uint32_t most) { return static_cast<std::uint32_t>(random() % most) + 1; };
        for (int round = 0; round < 200; ++round) {
            std::vector<std::vector<float>> table(upTo(9), std::vector<float>(upTo(90)));
            for (auto& row : table) {
                std::ranges::generate(row, [&] { return std::normal_distribution<float>()(random); });
            }
            const std::vector<std::span<const float>> rows(table.begin(), table.end());
            const Range down{0, static_cast<std::uint32_t>(rows.size())};
            const auto width = static_cast<std::uint32_t>(rows[0].size());
            const Range across{upTo(width) - 1, width};
            const PooledGrid grid = poolGrid(rows, across, upTo(9), upTo(40));
            for (std::uint32_t row = 0; row < down.end; ++row) {
                for (std::uint32_t column = across.begin; column < across.end; ++column) {
                    const std::uint32_t cell = cellOfItem(across, grid.columns, column);
                    const Peak& peak = grid.at(cellOfItem(down, grid.rows, row), cell);
                    QVERIFY(std::abs(peak.value) >= std::abs(table[row][column]));
                    QCOMPARE(peak.value, table[peak.row][peak.column]);
                    QCOMPARE(cellOfItem(across, grid.columns, peak.column), cell);
                }
            }
        }
    }

    void aPredictionNamesWhatWasPassedOver() {
        const std::vector<float> logits{0, std::log(3.0F)};
        QCOMPARE(predictionOf(logits, {}, false).token.probability, 0.75F);
        QCOMPARE(predictionOf(logits, 0, true).token.id, 0U);
        QCOMPARE(predictionOf(logits, 0, true).likelier.value().id, 1U);
        QCOMPARE(predictionOf(logits, 0, false).prompted.value().probability, 0.25F);
        QVERIFY(std::isnan(predictionOf(std::vector{1.0F, std::nanf("")}, {}, false).token.probability));
    }

    void embeddingHeadsAndFfnsSumToTheLogit() {
        for (TokenId target = 0; target < model_->spec.vocab; target += 37) {
            const Attribution attribution = attribute(*model_, trace_, target);
            const HeadPush best = mostTellingHead(*model_, trace_, attribution);
            double sum = attribution.embedding;
            for (std::uint32_t layer = 0; layer < model_->spec.layers; ++layer) {
                const std::vector<float> pushes = headPartsOf(*model_, trace_, attribution, layer).pushes;
                sum += std::accumulate(pushes.begin(), pushes.end(), double{attribution.feedForward[layer]});
                QVERIFY(std::ranges::max(pushes) <= best.push);
                QVERIFY(layer != best.layer || pushes[best.head] == best.push);
            }
            QVERIFY(near(sum, trace_.at(Tap::Logits).values[target]));
            QVERIFY(near(attribution.runningLogit().back(), sum));
        }
    }

    void explainedSumsLeaveNothingOver() {
        const ModelSpec& spec = model_->spec;
        for (const Tap tap : {Tap::Query, Tap::Key, Tap::Value}) {
            QVERIFY(near(explainProjection(*model_, trace_, {tap, 1}, 5).sumWithout({}),
                         trace_.at(tap, 1).values[5]));
        }
        const auto key = trace_.at(Tap::RotatedKey, 1).row(spec.kvHeads - 1);
        QVERIFY(near(explainScore(trace_, 1, spec.heads - 1, trace_.position, key).sumWithout({}),
                     trace_.at(Tap::Scores, 1).values.back()));
    }

    void stepsBetweenTapsLeadToTheNextTap() {
        const auto at = [this](Tap tap) { return trace_.at(tap, 1).row(0); };
        const std::vector<float> scaled = normalised(at(Tap::ResidualIn), model_->spec.normEpsilon);
        const std::vector<float> gain = model_->readRow({WeightRole::AttentionNorm, 1});
        const std::vector<float> frequencies = rotaryFrequencies(model_->spec);
        for (std::uint32_t index = 0; index < frequencies.size(); ++index) {
            QVERIFY(near(scaled[index] * gain[index], at(Tap::AttentionNorm)[index]));
            QVERIFY(near(silu(at(Tap::Gate))[index] * at(Tap::Up)[index], at(Tap::Activation)[index]));
            const RotaryPair before = rotaryPairOf(at(Tap::Query), index);
            const double angle =
                before.angle + rotaryTurnOf(frequencies[index], trace_.position).degrees * std::atan(1) / 45;
            QVERIFY(near(before.length * std::sin(angle), rotaryPairOf(at(Tap::RotatedQuery), index).y));
        }
    }
};

LAMELLA_SUITE(AnalysisTest);
#include "analysis_test.moc"
