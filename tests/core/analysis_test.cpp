#include "analysis/arithmetic_steps.h"
#include "analysis/attention_map.h"
#include "analysis/attribution_parts.h"
#include "analysis/explanation.h"
#include "analysis/pooling.h"
#include "analysis/prediction.h"
#include "analysis/statistics.h"
#include "analysis/vocabulary_reading.h"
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
    std::unique_ptr<Session> session_;
    Sequence sequence_;
    Trace trace_;

    static bool near(double left, double right) { return std::abs(left - right) <= 1e-3; }

private slots:
    void initTestCase() {
        model_ = Model::open(locateModel("sample"));
        session_ = std::make_unique<Session>(model_, SessionOptions{.exact = true});
        const Tokens tokens = model_->tokenizer.encode(model_->suggestedPrompts.at(0));
        trace_ = session_->inspect(sequence_, tokens, static_cast<std::uint32_t>(tokens.size()) - 1);
    }

    void cleanupTestCase() {
        sequence_ = {};
        session_.reset();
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
            const Attribution attribution = attribute(*model_, trace_, {target});
            const HeadPushes all = headPushesOf(*model_, trace_, attribution);
            double sum = attribution.embedding;
            for (std::uint32_t layer = 0; layer < model_->spec.layers; ++layer) {
                const std::vector<float> pushes = headPartsOf(*model_, trace_, attribution, layer).pushes;
                sum += std::accumulate(pushes.begin(), pushes.end(), double{attribution.feedForward[layer]});
                QVERIFY(std::ranges::equal(pushes, all.ofLayer(layer), near));
            }
            QVERIFY(near(sum, trace_.at(Tap::Logits).values[target]));
            QVERIFY(near(attribution.runningLogit().back(), sum));
        }
    }

    void everyTapIsExplainedWithNothingLeftOver() {
        std::mt19937 random(9);
        const CacheReader cache = [this](std::uint32_t layer, std::uint32_t kvHead, bool values, Range rows) {
            return session_->cacheRows(sequence_, layer, kvHead, values, rows);
        };
        for (const auto& tap : trace_.taps) {
            for (int turn = 0; turn < 6; ++turn) {
                const TraceCell cell{tap.first, static_cast<std::uint32_t>(random() % tap.second.rows),
                                     static_cast<std::uint32_t>(random() % tap.second.columns)};
                const Explanation explanation = explain(
                    *model_, trace_, cell, needsCache(model_->spec, trace_, cell) ? cache : CacheReader());
                const ExplainedSum& sum = explanation.sum;
                QCOMPARE(sum.total, tap.second.row(cell.row)[cell.column]);
                QVERIFY2(std::abs(sum.rounding()) < 1e-4, sum.name.c_str());
                QVERIFY(!explanation.divisorSum || near(explanation.divisorSum->rounding(), 0));

                const Ledger ledger = ledgerOf(sum, random() % 7);
                double added = ledger.others + ledger.bias + ledger.rounding;
                for (const Ledger::Line& line : ledger.lines) {
                    added += line.value;
                    const SumFactor factor = (sum.right.values.empty() ? sum.left : sum.right).at(line.index);
                    QVERIFY(!factor.cell || factor.position || cell.at.tap == Tap::Pattern ||
                            factor.value == trace_.at(factor.cell->at.tap, factor.cell->at.layer)
                                                .row(factor.cell->row)[factor.cell->column]);
                }
                QVERIFY(std::abs(added - ledger.total) < 1e-9);
            }
        }
    }

    void aStoredWeightIsItsIntegerTimesItsScale() {
        std::mt19937 random(4);
        std::vector<std::byte> bytes(8192);
        // Without bit 6, no half or float is infinite.
        std::ranges::generate(bytes, [&] { return static_cast<std::byte>(random() & 0xbfU); });
        for (std::size_t type = 0; type < dtypeCount; ++type) {
            const Weight weight{.rows = 4, .columns = 512, .type = static_cast<DType>(type), .stored = bytes};
            const std::vector<float> row = weight.decodeRow(3);
            for (std::uint32_t column = 0; column < weight.columns; ++column) {
                const StoredWeight stored = storedWeightOf(weight, 3, column);
                QCOMPARE(stored.value, row[column]);
                QVERIFY(!isQuantised(weight.type) ||
                        std::abs(stored.scale * stored.integer + stored.offset - row[column]) <= 1e-4);
            }
            QCOMPARE(columnOfWeights(weight, 300).back(), row[300]);
        }
    }

    void theLastLensIsTheModelsOwnGuess() {
        const std::span<const float> last = trace_.at(Tap::ResidualOut, model_->spec.layers - 1).values;
        const std::vector<Candidate> own = likeliest(trace_.at(Tap::Logits).values, 3);
        const LensReading reading = readLens(*model_, {&last, 1}, own[2].id, 3).front();
        QCOMPARE(reading.best[1].id, own[1].id);
        QVERIFY(near(reading.best[0].score, own[0].probability) &&
                near(reading.followed[0].probability, own[2].probability));
        QCOMPARE(reading.followed[0].rank, 3U);
    }

    void aNeuronPromotesTheTokensThatItPushesMost() {
        const std::span<const float> product = trace_.at(Tap::Activation, 1).values;
        const std::uint32_t neuron = strongest(product, 1).front();
        const TokenRanking tokens = promotedTokens(*model_, trace_, 1, {&neuron, 1}, 5).front();
        QCOMPARE(tokens.size(), 5U);
        const std::vector<float> column = columnOfWeights(model_->weight({WeightRole::Down, 1}), neuron);
        for (TokenId id = 0; id < model_->tokenizer.size(); ++id) {
            const double push =
                product[neuron] * dotProduct(attribute(*model_, trace_, {id}).direction, column);
            const auto listed = std::ranges::find(tokens, id, &RankedToken::id);
            QVERIFY(listed == tokens.end() ? push <= tokens.back().score + 1e-5 : near(push, listed->score));
        }
    }

    /// Against a plain softmax, on a map that is too long for one tile.
    void anAttentionMapKeepsEachCellsLargestWeight() {
        constexpr std::uint32_t length = 700;
        constexpr std::uint32_t size = 20;
        std::mt19937 random(6);
        std::vector<float> values(std::size_t{2} * length * size);
        std::ranges::generate(values, [&] { return std::normal_distribution<float>(0, 2)(random); });
        const TensorView all{values, 2 * length, size};
        for (const std::uint32_t window : {0U, 90U}) {
            AttentionMap map({values.begin(), values.begin() + std::ptrdiff_t{length} * size}, size, window);
            while (map.done() < length) {
                const auto first = values.begin() + std::ptrdiff_t{length + map.done()} * size;
                map.addRows({first, first + std::ptrdiff_t{std::min(37U, length - map.done())} * size});
            }
            const MapTile close = map.tile({500, 640}, {440, 600});
            QCOMPARE(close.cellSize, 1U);
            for (std::uint32_t row = 0; row < length; ++row) {
                std::vector<double> powers(length);
                for (std::uint32_t column = 0; column <= row; ++column) {
                    const double score = dotProduct(all.row(length + row), all.row(column)) / std::sqrt(size);
                    powers[column] = window == 0 || column + window > row ? std::exp(score) : 0;
                }
                const double total = std::accumulate(powers.begin(), powers.end(), 0.0);
                for (std::uint32_t column = 0; column < length; ++column) {
                    const double weight = powers[column] == 0 ? -1 : powers[column] / total;
                    const Peak& peak = map.overview().peakAt(row, column);
                    QVERIFY(peak.value >= weight - 1e-5 &&
                            (peak.row != row || peak.column != column || near(peak.value, weight)));
                    QVERIFY(!close.rows.contains(row) || !close.columns.contains(column) ||
                            std::abs(close.peakAt(row, column).value - weight) < 1e-5);
                }
            }
        }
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
