#include "llama/forward.h"
#include "plan/plan.h"
#include "program/fusion.h"
#include "support/suite.h"

#include <random>

using namespace lamella;

class ProgramTest : public QObject {
    Q_OBJECT

    ModelSpec spec_{
        .layers = 3, .hidden = 20, .ffn = 28, .heads = 4, .kvHeads = 2, .headDim = 6, .vocab = 30};
    const Probe logits_{.at = {Tap::Logits}};

    static Program fused(const ModelSpec& spec, PassKind kind, const std::vector<Probe>& probes,
                         DType cache = DType::F16) {
        return fuse(recordForward(spec, weightsOf(spec, DType::F32), kind, probes), cache);
    }

    /// Attention is two dispatches, and every other operation one.
    static std::size_t dispatchesForEachLayer(const ModelSpec& spec, const Program& program) {
        return (program.operations.size() - 2) / spec.layers + 1;
    }

    /// Follows which tensor owns each stretch of scratch, and looks for a read of one that was overwritten.
    static bool everyReadFindsItsTensor(const Program& program, const PassLayout& layout) {
        std::vector<TensorId> owner(layout.scratchBytes / sizeof(float), UINT32_MAX);
        const auto stretch = [&](TensorId tensor) {
            const TensorShape& shape = program.tensors[tensor];
            const std::size_t row =
                shape.perPosition ? shape.columns * layout.limits.capturedPositions : strideOf(shape.columns);
            const TensorPlace& place = layout.tensors[tensor];
            return place.region != TensorPlace::Region::Scratch
                       ? std::span<TensorId>()
                       : std::span(owner).subspan(place.offset / sizeof(float), row * layout.limits.rows);
        };
        for (const Operation& operation : program.operations) {
            const Uses uses = usesOf(operation);
            for (const TensorId tensor : uses.writes) {
                std::ranges::fill(stretch(tensor), tensor);
            }
            for (const TensorId tensor : uses.reads) {
                if (layout.tensors[tensor].region == TensorPlace::Region::Nowhere ||
                    std::ranges::any_of(stretch(tensor), [&](TensorId found) { return found != tensor; })) {
                    return false;
                }
            }
        }
        return true;
    }

private slots:
    void decodeTakesAtMostSevenDispatchesALayer() {
        ModelSpec normed = spec_;
        normed.qkvBias = normed.qkNorm = true;
        QCOMPARE(dispatchesForEachLayer(spec_, fused(spec_, PassKind::Decode, {logits_})), 6U);
        QCOMPARE(dispatchesForEachLayer(spec_, fused(spec_, PassKind::Decode, {logits_}, DType::Q8_0)), 7U);
        QCOMPARE(
            dispatchesForEachLayer(normed, fused(normed, PassKind::Decode, captureAll(normed), DType::Q8_0)),
            7U);
    }

    void anEditPartsOnlyItsNeighbours() {
        const std::size_t plain = fused(spec_, PassKind::Decode, {logits_}).operations.size();
        QCOMPARE(fused(spec_, PassKind::Decode, {logits_, ablation(1, 0)}).operations.size(), plain + 1);
        const Probe inside{.kind = ProbeKind::Zero, .at = {Tap::AttentionOut, 1}};
        QCOMPARE(fused(spec_, PassKind::Decode, {logits_, inside}).operations.size(), plain + 2);
    }

    void prefillEndsWithTheLastLayersCacheWrite() {
        const Program prefill = fused(spec_, PassKind::Prefill, {});
        QCOMPARE(std::get<op::Store>(prefill.operations.back()).layer, 2U);
    }

    void scratchIsNeverReusedWhileNeeded() {
        std::mt19937 random(3);
        const std::vector<Probe> everywhere = captureAll(spec_);
        for (int round = 0; round < 200; ++round) {
            std::vector<Probe> probes;
            for (std::size_t count = random() % 8; count > 0; --count) {
                Probe probe = everywhere[random() % everywhere.size()];
                const bool editable = infoOf(probe.at.tap).columns != Axis::Positions;
                probe.kind = editable && random() % 2 == 0 ? ProbeKind::Zero : ProbeKind::Capture;
                probes.push_back(probe);
            }
            const Program program =
                fused(spec_, round % 2 == 0 ? PassKind::Decode : PassKind::Prefill, probes);
            const PassLimits limits{.rows = 3, .context = 40, .capturedPositions = 40};
            QVERIFY2(everyReadFindsItsTensor(program, layOut(program, limits, 16, {})),
                     std::to_string(round).c_str());
        }
    }

    void noWeightBlockPassesTheDevicesLimit() {
        const std::vector<Weight> weights = weightsOf(spec_, DType::F32);
        const MemoryPlan planned = plan({.weights = weights}, {.largestAllocation = 8192});
        QVERIFY(planned.weightBlocks.size() > 1 && std::ranges::max(planned.weightBlocks) <= 8192);
        QCOMPARE(planned.weightBytes, 4 * parameterCount(spec_));
    }

    void packingAddsAtMostFourPercent() {
        for (std::size_t index = 0; index < dtypeCount; ++index) {
            const auto type = static_cast<DType>(index);
            QVERIFY2(packedRowBytes(type, 4096) <= bytesOf(type, 4096) * 104 / 100,
                     std::string(nameOf(type)).c_str());
        }
    }
};

LAMELLA_SUITE(ProgramTest);
#include "program_test.moc"
