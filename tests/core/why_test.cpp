#include "analysis/attention_map.h"
#include "analysis/edits.h"
#include "analysis/explanation.h"
#include "analysis/flow_shares.h"
#include "analysis/statistics.h"
#include "analysis/why_tables.h"
#include "hub/hub.h"
#include "support/suite.h"

#include <algorithm>
#include <cmath>
#include <random>

using namespace lamella;

class WhyTest : public QObject {
    Q_OBJECT

    std::shared_ptr<const Model> model_;
    std::unique_ptr<Session> session_;
    Tokens tokens_;
    /// GCC 12 wrongly warns about a local one.
    std::stop_source stop_;

    static bool near(double left, double right) { return std::abs(left - right) <= 1e-3; }
    std::uint32_t last() const { return static_cast<std::uint32_t>(tokens_.size()) - 1; }

    /// A few edits of any kind, at the taps that attribution has to see through.
    std::vector<Probe> randomEdits(std::mt19937& random) const {
        const ModelSpec& spec = model_->spec;
        const std::array taps{Tap::ResidualIn, Tap::Mixed,          Tap::AttentionOut, Tap::ResidualMid,
                              Tap::Activation, Tap::FeedForwardOut, Tap::ResidualOut};
        std::vector<Probe> edits;
        for (std::size_t count = random() % 5; count > 0; --count) {
            const TapId at{taps.at(random() % taps.size()),
                           static_cast<std::uint32_t>(random() % spec.layers)};
            Probe edit{.kind = ProbeKind::Scale, .at = at, .factor = 0.5F + random() % 2};
            if (at.tap == Tap::Mixed || at.tap == Tap::Activation) {
                edit.unit = random() % spec.heads;
                edit.kind = random() % 2 == 0 ? ProbeKind::Zero : ProbeKind::Scale;
            } else if (random() % 2 == 0) {
                edit.kind = random() % 3 == 0 ? ProbeKind::Replace : ProbeKind::Add;
                edit.values.resize(spec.hidden);
                std::ranges::generate(edit.values, [&] { return (random() % 200) / 100.0F - 1; });
            }
            edit.positions = random() % 4 == 0 ? Range{0, last()} : Range{};
            edits.push_back(edit);
        }
        return edits;
    }

private slots:
    void initTestCase() {
        model_ = Model::open(locateModel("sample"));
        session_ = std::make_unique<Session>(model_, SessionOptions{.exact = true});
        tokens_ = model_->tokenizer.encode(model_->suggestedPrompts.at(0));
    }

    void everyLevelOfAttributionAddsUpUnderAnyEdits() {
        const ModelSpec& spec = model_->spec;
        std::mt19937 random(4);
        for (int round = 0; round < 40; ++round) {
            Sequence sequence = Sequence().edited(randomEdits(random));
            const Trace trace = session_->inspect(sequence, tokens_, last());
            const LogitGoal goal{static_cast<TokenId>(random() % spec.vocab),
                                 round % 2 == 0 ? std::nullopt
                                                : std::optional<TokenId>(random() % spec.vocab)};
            const Attribution attribution = attribute(*model_, trace, goal, sequence.edits());
            const HeadPushes heads = headPushesOf(*model_, trace, attribution);
            const AttributionSum sum = sumOf(trace, goal, attribution, heads);
            QVERIFY2(near(sum.rounding, 0), qPrintable(QString::number(round)));
            QVERIFY(near(attribution.runningLogit().back(), sum.total));
            QVERIFY(near(sumOf(sourceTotalsOf(*session_, sequence, trace, heads).pushes), sum.heads));
            for (std::uint32_t layer = 0; layer < spec.layers; ++layer) {
                const std::uint32_t head = random() % spec.heads;
                QVERIFY(near(sumOf(sourcePushesOf(*session_, sequence, trace, heads, layer, head)),
                             heads.ofLayer(layer)[head]));
                QVERIFY(near(sumOf(neuronPushesOf(*model_, trace, attribution, layer)),
                             attribution.feedForward[layer]));
            }
        }
    }

    void anEditIsATermOfTheNumberThatItChanges() {
        Sequence sequence = editedSequence(*session_, {neuronEdit(1, 5, 3), hidingEdit({1, 2})});
        const Trace trace = session_->inspect(sequence, tokens_, last());
        const auto explained = [&](const TraceCell& cell) {
            return explain(*model_, trace, cell, {}, sequence.edits());
        };
        const ExplainedSum scaled = explained({{Tap::Activation, 1}, 0, 5}).sum;
        QCOMPARE(scaled.biasName, "edits");
        QVERIFY(std::abs(scaled.bias / scaled.terms.front() - 2) < 1e-3);
        QCOMPARE(explained({{Tap::Activation, 1}, 0, 6}).sum.biasName, "");
        QVERIFY(explained({{Tap::Pattern, 0}, 0, 1}).isMasked);
        QVERIFY(!explained({{Tap::Pattern, 0}, 0, 2}).isMasked);
    }

    void theFullMapHidesWhatTheModelCannotSee() {
        const ModelSpec& spec = model_->spec;
        const std::vector<Probe> hidings{
            {.kind = ProbeKind::Hide, .at = {Tap::Scores, 1}, .positions = {0, 1}},
            {.kind = ProbeKind::Hide, .at = {Tap::Scores, 1}, .positions = {3, UINT32_MAX}, .reach = 4}};
        Sequence sequence = Sequence().edited(hidings);
        session_->prefill(sequence, tokens_);
        const Range all{0, last() + 1};
        AttentionMap map(session_->cacheRows(sequence, 1, 0, false, all), spec.headDim, 0, hidings);
        map.addRows(rowsOfHead(session_->tapRows(sequence, {Tap::RotatedQuery, 1}, all), spec.heads,
                               spec.headDim, 0));
        for (std::uint32_t row = 0; row <= last(); ++row) {
            const Trace trace = session_->inspect(sequence, tokens_, row);
            for (std::uint32_t column = 0; column <= row; ++column) {
                QVERIFY(
                    near(map.overview().peakAt(row, column).value, trace.at(Tap::Pattern, 1).row(0)[column]));
            }
        }
    }

    void theLensAgreesWithTheHostAndEndsAtThePrediction() {
        Sequence sequence;
        const Tokens followed{7};
        std::vector<LensColumn> columns;
        visitLens(*session_, sequence, tokens_, {last() - 2, last() + 1}, followed, 3,
                  [&](const LensColumn& column) { columns.push_back(column); });
        QCOMPARE(columns.size(), 3U);
        for (const LensColumn& column : columns) {
            const Trace trace = session_->inspect(sequence, tokens_, column.position);
            for (std::uint32_t layer = 0; layer < model_->spec.layers; ++layer) {
                const std::span<const float> output = trace.at(Tap::ResidualOut, layer).values;
                const LensReading expected = readLens(*model_, {&output, 1}, followed[0], 3).front();
                QCOMPARE(column.layers[layer].best[0].id, expected.best[0].id);
                QVERIFY(near(column.layers[layer].best[0].score, expected.best[0].score));
                QCOMPARE(column.layers[layer].followed[0].rank, expected.followed[0].rank);
            }
            const Candidate best = likeliest(trace.at(Tap::Logits).values, 1).front();
            const LensColumn own = lensOf(*session_, trace, {&best.id, 1}, 1);
            QCOMPARE(own.layers.back().followed[0].probability, best.probability);
            const std::uint32_t settled = own.settledAt(0).value();
            QVERIFY(own.layers[settled].best[0].id == best.id &&
                    (settled == 0 || own.layers[settled - 1].best[0].id != best.id));
        }
    }

    void flowSharesAreThoseOfTheDefinition() {
        const ModelSpec& spec = model_->spec;
        constexpr std::uint32_t layer = 1;
        Sequence sequence = editedSequence(*session_, {headEdit(layer, 0), headEdit(layer, 1, 2)});
        const std::vector traces{session_->inspect(sequence, tokens_, last()),
                                 session_->inspect(sequence, tokens_, 2)};
        const std::vector<FlowShares> shares = flowSharesOf(*session_, sequence, layer, traces);
        for (std::size_t index = 0; index < traces.size(); ++index) {
            const Trace& trace = traces[index];
            const std::span<const float> whole = trace.at(Tap::ResidualMid, layer).values;
            const auto score = [&](const auto& partAt) {
                double lost = 0;
                for (std::uint32_t output = 0; output < spec.hidden; ++output) {
                    lost += std::abs(whole[output]) - std::abs(whole[output] - partAt(output));
                }
                return std::max(lost, 1e-5);
            };
            std::vector<float> expected(trace.position + 1);
            for (std::uint32_t head = 0; head < spec.heads; ++head) {
                for (std::uint32_t source = 0; source <= trace.position; ++source) {
                    const Trace own = session_->inspect(sequence, tokens_, source, {layer, layer + 1});
                    const double weight = trace.at(Tap::Pattern, layer).row(head)[source] * (head == 0   ? 0.0
                                                                                             : head == 1 ? 2
                                                                                                         : 1);
                    expected[source] += score([&](std::uint32_t output) {
                        const std::vector<float> row =
                            model_->readRow({WeightRole::AttentionOut, layer}, output);
                        return weight *
                               dotProduct(
                                   std::span(row).subspan(std::size_t{head} * spec.headDim, spec.headDim),
                                   own.at(Tap::Value, layer).row(head / spec.headsPerKvHead()));
                    });
                }
            }
            const double kept =
                score([&](std::uint32_t output) { return trace.at(Tap::ResidualIn, layer).values[output]; });
            const double total = kept + sumOf(expected);
            QVERIFY(near(shares[index].kept, kept / total));
            QVERIFY(std::ranges::equal(shares[index].sources, expected,
                                       [&](float ours, float raw) { return near(ours, raw / total); }));
        }
    }

    void aHigherThresholdOnlyThinsTheRoutes() {
        Sequence sequence;
        std::uint32_t grown = 0;
        const FlowGraph graph = traceFlow(
            *session_, sequence, tokens_, last(), FlowGraph::leastShare, [&](const FlowGraph& part) {
                ++grown;
                QCOMPARE(std::ranges::count_if(part.layers, [](const auto& nodes) { return !nodes.empty(); }),
                         grown);
            });
        QCOMPARE(grown, model_->spec.layers);
        for (const auto& nodes : graph.layers) {
            for (const auto& node : nodes) {
                QVERIFY(near(node.second.kept + node.second.shareAfter(0), 1));
            }
        }
        const FlowRoutes thinned = routesOf(graph, 0.05F);
        QVERIFY(thinned.edges.size() < routesOf(graph, FlowGraph::leastShare).edges.size());
        QVERIFY(thinned.openEnds.empty());
        const FlowRoutes direct = routesOf(traceFlow(*session_, sequence, tokens_, last(), 0.05F), 0.05F);
        QVERIFY(
            std::ranges::equal(thinned.edges, direct.edges, [](const FlowEdge& one, const FlowEdge& other) {
                return one.from == other.from && one.to == other.to && near(one.carried, other.carried) &&
                       one.share >= 0.05F;
            }));
    }

    void flowIsCancelledBetweenItsLayers() {
        Sequence sequence;
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 traceFlow(*session_, sequence, tokens_, last(), FlowGraph::usualShare,
                                           [&](const FlowGraph&) { stop_.request_stop(); },
                                           {.stop = stop_.get_token()}));
    }

    void headScoresAreMeansOfTheReplayedPatterns() {
        const Tokens tokens{1, 40, 41, 42, 40, 41, 42};
        const HeadScores scores = scoreHeads(*session_, tokens);
        Sequence sequence;
        const auto mean = [&](Range readers, const auto& sourceOf) {
            double sum = 0;
            for (std::uint32_t position = readers.begin; position < readers.end; ++position) {
                sum += session_->inspect(sequence, tokens, position)
                           .at(Tap::Pattern, 1)
                           .row(2)[sourceOf(position)];
            }
            return sum / (readers.end - readers.begin);
        };
        QVERIFY(near(scores.of(HeadRole::Induction, 1, 2), mean({4, 7}, [](auto at) { return at - 2; })));
        QVERIFY(near(scores.of(HeadRole::PreviousToken, 1, 2), mean({1, 7}, [](auto at) { return at - 1; })));
        QVERIFY(near(scores.of(HeadRole::Sink, 1, 2), mean({1, 7}, [](auto) { return 0; })));
        QVERIFY(scoreHeads(*session_, {1, 2, 3}).of(HeadRole::Induction).empty());
        LAMELLA_VERIFY_ERROR(scoreHeads(*session_, {1}), "at least two");
    }

    void theRandomTokensAreOrdinaryAndSaidTwice() {
        const Tokens tokens = repeatedRandomTokens(*model_);
        QCOMPARE(tokens.size(), repeatedRandomLength);
        QCOMPARE(repeatedLength(tokens), 50U);
        QCOMPARE(std::set(tokens.begin(), tokens.end()).size(), 51U);
        QVERIFY(std::none_of(tokens.begin() + 1, tokens.end(),
                             [&](TokenId id) { return model_->tokenizer.isSpecial(id); }));
    }

    void theControlHeadsAreOthersFromTheNearestLayers() {
        const HeadScores scores{.heads = 2, .scores = {{{0, 0, 0.1F, 0.2F, 0.9F, 0.4F, 0.5F, 0}}}};
        const auto trials = copyingTrials(scores);
        QCOMPARE(trials[1], (std::vector{ablation(2, 0), ablation(3, 0), ablation(2, 1)}));
        QCOMPARE(trials[2].size(), 3U);
        QVERIFY(std::ranges::is_permutation(trials[2],
                                            std::vector{ablation(1, 0), ablation(1, 1), ablation(3, 1)}));
        QCOMPARE(copyingTrials({.heads = 1, .scores = {{{0.1F}}}}).size(), 1U);
    }

    void aSearchPutsTheWholeWordFirst() {
        const std::vector<float> logits(model_->spec.vocab);
        const TokenRanking found = tokensContaining(*model_, logits, "the", 10);
        QCOMPARE(model_->tokenizer.piece(found.at(0).id), " the");
        for (const RankedToken& token : tokensContaining(*model_, logits, "KEY", 10)) {
            QVERIFY(QString::fromStdString(model_->tokenizer.displayPiece(token.id))
                        .contains("key", Qt::CaseInsensitive));
        }
        QVERIFY(tokensContaining(*model_, logits, "no token is this long", 10).empty());
    }
};

LAMELLA_SUITE(WhyTest);
#include "why_test.moc"
