#include "support/suite.h"

#include "analysis/ablation_sweep.h"
#include "analysis/edit_effect.h"
#include "analysis/edits.h"
#include "analysis/steering.h"
#include "hub/hub.h"

#include <algorithm>
#include <cmath>
#include <random>

using namespace lamella;

class EditsTest : public QObject {
    Q_OBJECT

    Trace traceWith(const ModelEdits& edits) {
        Sequence sequence = editedSequence(*session_, edits);
        return session_->inspect(sequence, tokens_, static_cast<std::uint32_t>(tokens_.size() - 1));
    }

    static ModelEdits randomHidings(std::mt19937& random) {
        ModelEdits edits;
        for (auto left = 1 + random() % 3; left > 0; --left) {
            const std::uint32_t first = random() % 12;
            edits = withEdit(edits,
                             random() % 2 == 0
                                 ? windowEdit(1 + random() % 40, first)
                                 : hidingEdit({first, first + 1 + static_cast<std::uint32_t>(random() % 9)}));
        }
        return edits;
    }

    std::shared_ptr<const Model> model_;
    std::optional<Session> session_;
    Tokens tokens_;

private slots:
    void initTestCase() {
        model_ = Model::open(locateModel("sample"));
        session_.emplace(model_, SessionOptions{.device = "cpu", .exact = true});
        tokens_ = model_->chatPrompt(std::array{Message{"user", model_->suggestedPrompts.front()}}).ids;
    }

    void anEditTakesThePlaceOfOneWithItsTarget() {
        ModelEdits edits = withEdit(withEdit({headEdit(1, 2)}, layerEdit(1, 3)), headEdit(1, 2, 0.5));
        QCOMPARE(captionOf(edits), "Head 1.2 × 0.5; Layer 1 × 3");
        QCOMPARE(headFactor(edits, 1, 2), 1.5F);
        QCOMPARE(headFactor(edits, 1, 0), 3.0F);
        edits = withEdit(withEdit(withEdit(edits, windowEdit(8, 0)), windowEdit(16, 4)), headEdit(1, 2, 1));
        QCOMPARE(captionOf(edits), "Layer 1 × 3; Window of 16 and the first 4");
    }

    void whatTheModelLacksIsRefusedByName() {
        const auto check = [this](const ModelEdit& edit) { checkEdits({edit}, model_->spec); };
        LAMELLA_VERIFY_ERROR(check(layerEdit(4)), "no layer 4");
        LAMELLA_VERIFY_ERROR(check(neuronEdit(0, 320)), "no neuron 320");
        LAMELLA_VERIFY_ERROR(check(headEdit(0, 0, NAN)), "factor");
        LAMELLA_VERIFY_ERROR(check(steeringEdit(0, "a", "a", 1)), "two texts that differ");
        LAMELLA_VERIFY_ERROR(check(hidingEdit({3, 3})), "No position");
        LAMELLA_VERIFY_ERROR(check(windowEdit(0, 0)), "at least 1");
    }

    void aLayerThatIsOffPassesTheStreamOn() {
        const Trace trace = traceWith({layerEdit(2)});
        QVERIFY(
            std::ranges::equal(trace.at(Tap::ResidualIn, 2).values, trace.at(Tap::ResidualOut, 2).values));
    }

    void steeringAddsItsDirectionToTheStream() {
        const ModelEdit edit = steeringEdit(1, "the tiger", "the apple", -2);
        const Trace trace = traceWith({edit});
        const Trace plain = traceWith({});
        const SteeringReading reverse =
            readSteering(*session_, steeringEdit(1, "the apple", "the tiger", 1), 3);
        for (std::size_t index = 0; index < model_->spec.hidden; ++index) {
            const float added =
                trace.at(Tap::ResidualOut, 1).values[index] - plain.at(Tap::ResidualOut, 1).values[index];
            QVERIFY(std::abs(added - 2 * reverse.added.at(index)) < 1e-4F);
        }
        QVERIFY(reverse.shareOfResidual > 0.01);
        QVERIFY(reverse.likeliest[0].at(2).probability != reverse.likeliest[1].at(2).probability);
    }

    void theRowsThatCouldGoAreThoseThatTheNextTokenCannotSee() {
        std::mt19937 random(5);
        const auto length = static_cast<std::uint32_t>(tokens_.size() - 1);
        for (int round = 0; round < 30; ++round) {
            const ModelEdits edits = randomHidings(random);
            const HidingSaving saving = savingOf(edits, session_->cache(), length);
            const Trace trace = traceWith(edits);
            const std::span<const float> scores = trace.at(Tap::Scores, 3).row(5);
            for (std::uint32_t position = 0; position <= length; ++position) {
                QCOMPARE(std::isinf(scores[position]), std::ranges::any_of(saving.unseen, [&](Range run) {
                             return run.contains(position);
                         }));
            }
            QCOMPARE(saving.bytes,
                     static_cast<std::uint64_t>(std::ranges::count(scores, -INFINITY)) * 2 * 4 * 2 * 32 * 4);
        }
    }

    void theSweepGivesWhatEachEditAloneDoes() {
        const TokenId target = likeliest(traceWith({}).at(Tap::Logits).values, 1).front().id;
        std::vector<AblatedLayer> layers;
        sweepAblations(*session_, {}, tokens_, target,
                       [&](const AblatedLayer& layer) { layers.push_back(layer); });
        QCOMPARE(layers.size(), 4U);
        for (const AblatedLayer& layer : layers) {
            const std::vector<ModelEdit> edits = ablationsIn(layer.layer, model_->spec);
            for (std::size_t index = 0; index < edits.size(); ++index) {
                const Trace trace = traceWith({edits[index]});
                const std::span<const float> logits = trace.at(Tap::Logits).values;
                QVERIFY(std::abs(layer.after(index) - std::exp(logits[target] - logSumExp(logits))) < 1e-3);
            }
        }
    }

    void aShiftListsBothWinners() {
        const std::array before{std::log(0.5F), std::log(0.25F), std::log(0.25F)};
        const std::array after{std::log(0.125F), std::log(0.125F), std::log(0.75F)};
        const PredictionShift shift = shiftOf(before, after, 2);
        QVERIFY(shift.rows[0].id == 2 && shift.rows[1].id == 0 && shift.likeliestBefore.id == 0);
        QVERIFY(std::abs(shift.entropyBitsBefore - 1.5) < 1e-5);
        QVERIFY(std::abs(shift.divergence - (0.5 * std::log(4) + 0.25 * std::log(2) - 0.25 * std::log(3))) <
                1e-5);
    }

    void eachOfThePairIsWhatItsModelWritesAlone() {
        const GenerationOptions options{.sampling = {.temperature = 2, .seed = 3}, .maxTokens = 12};
        const std::array sequences{Sequence(), editedSequence(*session_, {layerEdit(1)})};
        const ReplyPair pair =
            writeReplyPair(*session_, sequences, tokens_, options, [](const ReplyPair&) {});
        for (std::size_t side = 0; side < 2; ++side) {
            Sequence sequence = sequences[side];
            Generation alone(*session_, sequence, tokens_, options);
            while (alone.next()) {
            }
            QCOMPARE(pair.replies[side].text, alone.text());
        }
        QVERIFY(pair.replies[0].text != pair.replies[1].text);
    }
};

LAMELLA_SUITE(EditsTest);
#include "edits_test.moc"
