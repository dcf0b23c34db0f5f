#include "block_rig.h"
#include "hub/hub.h"
#include "support/suite.h"

#include <QRegularExpression>
#include <QSet>

#include <array>
#include <cmath>
#include <complex>
#include <numbers>
#include <utility>

using namespace lamella;

/// The Block page's figures on each thing that sets one family, file or cache apart from another.
class BlockFamiliesTest : public QObject {
    Q_OBJECT

    static constexpr std::uint32_t window = 5;

    std::unique_ptr<test::BlockChat> chat_;
    std::unique_ptr<test::BlockRig> rig_;
    std::shared_ptr<const Inspection> answer_;

    static std::shared_ptr<const Model> modelWith(const QString& features) {
        auto sample = Model::open(locateModel("sample"));
        if (features == "sample") {
            return sample;
        }
        ModelSpec spec{.layers = 2,
                       .hidden = 64,
                       .ffn = 64,
                       .heads = 4,
                       .kvHeads = 2,
                       .headDim = 32,
                       .vocab = sample->spec.vocab,
                       .trainedContext = 512,
                       .qkvBias = features.contains("bias"),
                       .qkNorm = features.contains("QK norm")};
        if (features.contains("window")) {
            spec.slidingWindow = window;
            spec.windowedLayers = {false, true};
        }
        if (features.contains("YaRN")) {
            spec.ropeScaling = {.kind = RopeScaling::Kind::Yarn,
                                .factor = 8,
                                .originalContext = 64,
                                .magnitude = yarnMagnitude(8)};
        }
        return test::seededModel(*sample, spec, features.contains("quantised") ? DType::Q8_0 : DType::F32,
                                 features.contains("paired"));
    }

    /// The lines add up to `value`, and a wrong row or key cannot hide in the one for rounding.
    void verifySum(float value, double mostRounding) const {
        static const QRegularExpression addend("^( /[0-9.]+)? =$|smaller terms$|^bias$|^rounding$");
        const QStringList shown = rig_->shown();
        double sum = 0;
        for (qsizetype index = 1; index < shown.size(); ++index) {
            sum += shown[index].contains(addend) ? shown[index - 1].toDouble() : 0;
            QVERIFY2(shown[index] != "rounding" || std::abs(shown[index - 1].toDouble()) < mostRounding,
                     qPrintable(shown[index - 1]));
        }
        QVERIFY(shown.contains("Explain this number: " + figureText(value)));
        QVERIFY2(std::abs(sum - value) < 0.004, qPrintable(shown.join('|')));
    }

    void verifyScores(bool hasWindow, bool roundsItsOwnKey) const {
        const std::uint32_t position = answer_->trace.position;
        rig_->selection.setStep(Step::Attention);
        for (const std::uint32_t layer : {0U, 1U}) {
            rig_->selection.setLayer(layer);
            const auto scores = answer_->trace.at(Tap::Scores, layer).row(rig_->selection.head());
            for (std::uint32_t source = 0; source <= position; ++source) {
                rig_->selection.setSource(source);
                const bool isHidden = hasWindow && layer == 1 && source + window <= position;
                QCOMPARE(rig_->shown().join('\n').contains("outside the sliding window"), isHidden);
                if (!isHidden) {
                    verifySum(scores[source], roundsItsOwnKey && source == position ? 0.1 : 0.02);
                }
            }
        }
    }

    void verifyProjections() const {
        rig_->selection.setStep(Step::Projections);
        const std::array titles{"Queries", "Keys", "Values"};
        const std::array taps{Tap::Query, Tap::Key, Tap::Value};
        for (int cell = 0; cell < 12; ++cell) {
            const QRectF title = rig_->placeOf(titles[cell % 3]);
            rig_->click("blockDetail", title.bottomLeft() + QPointF(3 + 11 * cell, 12 + 5 * cell));
            const auto picked = QRegularExpression(R"(^([qkv])\[(\d+), (\d+)\])").match(rig_->shown().at(4));
            QCOMPARE(picked.captured(1), QString("qkv"[cell % 3]));
            verifySum(answer_->trace.at(taps[cell % 3], 1)
                          .row(picked.captured(2).toUInt())[picked.captured(3).toUInt()],
                      0.02);
        }
    }

    /// Each dial's figures are the trace's, and its angle with the formula's factor takes one to the other.
    void verifyDials(const QString& title, Tap input, Tap output, std::uint32_t head) const {
        static const QRegularExpression dial(
            R"(dimensions (\d+) and (\d+)\n\((\S+), (\S+)\) → \((\S+), (\S+)\)\nTurned by (?:.* )?(\S+)°)");
        const auto before = answer_->trace.at(input, 1).row(head);
        const auto after = answer_->trace.at(output, 1).row(head);
        const auto factor = QRegularExpression("← ([0-9.]+) · R").match(rig_->shown().at(3));
        const double magnitude = factor.hasMatch() ? factor.captured(1).toDouble() : 1;
        const QRectF heading = rig_->placeOf(title);
        Canvas& detail = rig_->view("blockDetail");
        QSet<QString> seen;
        for (int point = 0; point < 600 && std::cmp_less(2 * seen.size(), before.size()); ++point) {
            const QString hint =
                detail.hintAt(heading.bottomLeft() + QPoint(4 + point % 50 * 12, 8 + point / 50 * 10)).text;
            const auto match = dial.match(hint);
            if (!match.hasMatch()) {
                continue;
            }
            seen << hint;
            const std::uint32_t x = match.captured(1).toUInt();
            const std::uint32_t y = match.captured(2).toUInt();
            QCOMPARE(match.capturedTexts().mid(3, 4),
                     QStringList({figureText(before[x], 2), figureText(before[y], 2), figureText(after[x], 2),
                                  figureText(after[y], 2)}));
            const auto turned = std::complex<double>(before[x], before[y]) *
                                std::polar(magnitude, match.captured(7).toDouble() * std::numbers::pi / 180);
            QVERIFY(std::abs(turned - std::complex<double>(after[x], after[y])) < 0.004 * std::abs(turned));
        }
        QVERIFY(std::cmp_equal(2 * seen.size(), before.size()));
    }

private slots:
    void cleanup() {
        rig_.reset();
        chat_.reset();
    }

    void theFiguresAreTheTraces_data() {
        QTest::addColumn<QString>("features");
        for (const char* features :
             {"sample", "bias, window", "QK norm, YaRN", "paired, quantised, q8_0 cache"}) {
            QTest::newRow(features) << features;
        }
    }

    void theFiguresAreTheTraces() {
        QFETCH(QString, features);
        const DType cache = features.contains("q8_0 cache") ? DType::Q8_0 : DType::F16;
        chat_ = std::make_unique<test::BlockChat>(modelWith(features), SessionOptions{.kvType = cache},
                                                  "Sort: pear, fig");
        answer_ = chat_->inspect(chat_->lastOfPrompt());
        rig_ = std::make_unique<test::BlockRig>(*chat_);
        rig_->open(answer_);
        const ModelSpec& spec = chat_->model->spec;
        rig_->selection.setHead(spec.heads - 1);
        verifyScores(features.contains("window"), isQuantised(cache));

        rig_->selection.setStep(Step::Rope);
        const QString normed = spec.qkNorm ? ", after its RMSNorm" : "";
        verifyDials(QString("Query of head %1").arg(spec.heads - 1) + normed,
                    spec.qkNorm ? Tap::NormedQuery : Tap::Query, Tap::RotatedQuery, spec.heads - 1);
        verifyDials(QString("Key of KV head %1").arg(spec.kvHeads - 1) + normed,
                    spec.qkNorm ? Tap::NormedKey : Tap::Key, Tap::RotatedKey, spec.kvHeads - 1);

        verifyProjections();
        for (int step = 0; step < stepCount; ++step) {
            rig_->selection.setStep(static_cast<Step>(step));
            QVERIFY2(rig_->clipped().isEmpty(), qPrintable(rig_->clipped().join('\n')));
        }
    }
};

LAMELLA_SUITE(BlockFamiliesTest);
#include "block_families_test.moc"
