#include "block/walk.h"
#include "block_rig.h"
#include "hub/hub.h"
#include "support/suite.h"

#include <QRegularExpression>
#include <QSet>

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>
#include <set>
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

    /// The lines above the total add up to it in every place, and it is `value`. A wrong row or key cannot
    /// hide in the line for rounding.
    void verifySum(float value, double mostRounding) const {
        const std::vector<Sketch::Caption>& captions = rig_->view("blockDetail").captions();
        const auto heading =
            std::ranges::find(captions, "Explain this number: " + preciseText(value), &Sketch::Caption::text);
        QVERIFY2(heading != captions.end(), qPrintable(rig_->shown().join('|')));
        std::vector<double> lines;
        for (auto caption = heading; caption != captions.end(); ++caption) {
            bool isFigure = false;
            const double figure = caption->text.toDouble(&isFigure);
            if (isFigure && caption->box.right() > rig_->view("blockDetail").width() - 32) {
                lines.push_back(figure);
                QVERIFY2((caption + 1)->text != "rounding" || std::abs(figure) < mostRounding,
                         qPrintable(caption->text));
            }
        }
        QVERIFY(lines.size() > 1);
        QVERIFY2(std::abs(std::accumulate(lines.begin(), lines.end() - 1, 0.0) - lines.back()) < 1e-9,
                 qPrintable(rig_->shown().join('|')));
        QVERIFY(std::abs(lines.back() - value) <= 0.00051);
    }

    void verifyScores(bool hasWindow, bool roundsItsOwnKey) const {
        const std::uint32_t position = answer_->trace.position;
        rig_->selection.setStep(Step::Attention);
        for (const std::uint32_t layer : {0U, 1U}) {
            rig_->selection.setLayer(layer);
            const auto scores = answer_->trace.at(Tap::Scores, layer).row(rig_->selection.head());
            for (std::uint32_t source = 0; source <= position; ++source) {
                rig_->selection.setSource(source);
                rig_->settle();
                const bool isHidden = hasWindow && layer == 1 && source + window <= position;
                QCOMPARE(rig_->shown().join('\n').contains("outside the sliding window"), isHidden);
                if (!isHidden) {
                    verifySum(scores[source], roundsItsOwnKey && source == position ? 0.1 : 0.02);
                }
            }
        }
    }

    /// Clicks along every strip of the diagram. The hint, the heading and the sum all give the trace's value.
    void verifyDiagramCells(Step step) const {
        static const QRegularExpression cellHint(R"(^(\S+?)\[(?:(\d+), )?(\d+)\] = (\S+))");
        std::set<Tap> seen;
        Canvas& diagram = rig_->view("blockDiagram");
        for (int point = 0; point < 3 * diagram.height() / 4; ++point) {
            rig_->selection.setStep(step);
            const QPoint place(diagram.width() * (40 + point % 3 * 24) / 100, point / 3 * 4);
            const auto match = cellHint.match(diagram.hintAt(place).text);
            for (std::size_t index = 0; index < tapCount && match.hasMatch(); ++index) {
                const auto tap = static_cast<Tap>(index);
                if (symbolText(tap) != match.captured(1) || !seen.insert(tap).second) {
                    continue;
                }
                const float value = answer_->trace.at(tap, rig_->selection.layer())
                                        .row(match.captured(2).toUInt())[match.captured(3).toUInt()];
                QCOMPARE(match.captured(4), preciseText(value, 5));
                rig_->click("blockDiagram", place);
                QVERIFY(rig_->selection.step() == stepOf(tap));
                if (rig_->shown().contains("÷")) {
                    QVERIFY(rig_->shown().contains(preciseText(value, 5)));
                } else {
                    verifySum(value, 0.02);
                }
            }
        }
        QCOMPARE(seen.size(), isInBlock(step) ? chat_->model->spec.qkNorm ? 17U : 15U : 3U);
    }

    void verifyStoredWeight(bool isQuantised) const {
        rig_->selection.setStep(Step::AttentionOut);
        rig_->settle();
        const QStringList shown = rig_->shown();
        const qsizetype at = shown.indexOf(rig_->captionFrom("WO["));
        const auto stored =
            QRegularExpression(R"(^q8_0: integer (\S+) × scale (\S+)$)").match(shown.at(at + 1));
        QCOMPARE(stored.hasMatch(), isQuantised);
        const auto place = QRegularExpression(R"((\d+), (\d+))").match(shown.at(at));
        const float weight = chat_->model->readRow({WeightRole::AttentionOut, rig_->selection.layer()},
                                                   place.captured(1).toUInt())[place.captured(2).toUInt()];
        QCOMPARE(shown.at(at - 1), preciseText(weight, 5));
        QVERIFY(!isQuantised ||
                std::abs(stored.captured(1).toInt() * stored.captured(2).toDouble() / weight - 1) < 1e-3);
    }

    /// Each dial's figures are the trace's, and its angle with the formula's factor takes one to the other.
    void verifyDials(const QString& title, Tap input, Tap output, std::uint32_t head) const {
        static const QRegularExpression dial(
            R"(dimensions (\d+) and (\d+)\n\((\S+), (\S+)\) → \((\S+), (\S+)\)\nTurned by (?:.* )?(\S+)°)");
        const auto before = answer_->trace.at(input, 1).row(head);
        const auto after = answer_->trace.at(output, 1).row(head);
        const auto factor = QRegularExpression("= ([0-9.]+) · R").match(rig_->shown().at(3));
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

        verifyDiagramCells(Step::Input);
        verifyStoredWeight(features.contains("quantised"));
        verifyDiagramCells(Step::Embedding);
        for (const Step step : test::stepsOf(spec)) {
            rig_->visit(step, [this] {
                QVERIFY2(rig_->clipped().isEmpty(), qPrintable(rig_->clipped().join('\n')));
            });
        }
    }
};

LAMELLA_SUITE(BlockFamiliesTest);
#include "block_families_test.moc"
