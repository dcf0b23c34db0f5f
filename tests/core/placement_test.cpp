#include "base/units.h"
#include "session/placement.h"
#include "support/suite.h"

#include <random>

using namespace lamella;

class PlacementTest : public QObject {
    Q_OBJECT

    /// Llama 3.1 8B's.
    const ModelSpec spec_{.layers = 32,
                          .hidden = 4096,
                          .ffn = 14336,
                          .heads = 32,
                          .kvHeads = 8,
                          .headDim = 128,
                          .vocab = 128256,
                          .trainedContext = 131072};

    static DeviceInfo processor(std::uint64_t gibibytes) {
        return {"cpu", "Cores", DeviceKind::Processor, gibibytes * gibibyte};
    }
    static DeviceInfo gpu(std::uint64_t gibibytes, DeviceKind kind = DeviceKind::Discrete) {
        return {"vulkan:0", "Card", kind, gibibytes * gibibyte};
    }

    Placement placed(const std::vector<DeviceInfo>& devices, const SessionOptions& options = {},
                     DType type = DType::Q5_K) const {
        return place(spec_, weightsOf(spec_, type), options, devices);
    }

    static std::uint32_t gpuLayersOf(const Placement& placement) {
        const PlacedPart& last = placement.parts.back();
        return last.device.kind == DeviceKind::Processor ? 0 : last.layers.end - last.layers.begin;
    }

private slots:
    void autoTakesARealGpuElseTheProcessor() {
        QCOMPARE(gpuLayersOf(placed({gpu(80), processor(16)})), 32U);
        QCOMPARE(placed({gpu(80), processor(16)}).context, 131072U);
        QCOMPARE(gpuLayersOf(placed({processor(64), gpu(64, DeviceKind::Software)})), 0U);
        QCOMPARE(gpuLayersOf(placed({gpu(80), processor(64)}, {.device = "cpu"})), 0U);
    }

    void theDefaultContextIsTheLongestThatFits() {
        const Placement placement = placed({processor(8)});
        QVERIFY(placement.context >= 8192);
        QVERIFY(placement.parts.front().plan.totalBytes() <= 7 * gibibyte);
        QCOMPARE(placed({processor(8)}, {.context = placement.context}).context, placement.context);
        LAMELLA_VERIFY_ERROR(placed({processor(8)}, {.context = placement.context + 256}),
                             fmt::format("A context of {} fits", formatCount(placement.context)).c_str());
    }

    void theContextGivesWayBeforeLayersLeaveTheGpu() {
        const Placement placement = placed({gpu(8), processor(32)});
        QCOMPARE(gpuLayersOf(placement), 32U);
        QVERIFY(placement.context >= 4096 && placement.context < 131072);
        QVERIFY(gpuLayersOf(placed({gpu(8), processor(32)}, {.context = 65536})) < 32);
    }

    void asManyLayersAsFitStayOnTheGpu() {
        std::mt19937 random(3);
        for (int round = 0; round < 6; ++round) {
            const std::vector devices{gpu(3 + random() % 10), processor(32)};
            SessionOptions options{.context = static_cast<std::uint32_t>(1 + random() % 9000)};
            const Placement placement = placed(devices, options, DType::BF16);
            QCOMPARE(placement.parts.size(), 2U);
            QCOMPARE(placement.parts[0].layers.end, placement.parts[1].layers.begin);
            QVERIFY(placement.parts[1].plan.totalBytes() <= usableBytes(devices[0]));
            const MemoryPlan whole = placed({gpu(80), processor(1)}, options, DType::BF16).parts[0].plan;
            QCOMPARE(placement.parts[0].plan.weightBytes + placement.parts[1].plan.weightBytes,
                     whole.weightBytes);
            QCOMPARE(placement.parts[0].plan.cacheBytes() + placement.parts[1].plan.cacheBytes(),
                     whole.cacheBytes());
            options.gpuLayers = gpuLayersOf(placement) + 1;
            LAMELLA_VERIFY_ERROR(placed(devices, options, DType::BF16), "Card has");
        }
    }

    void theUserCanSetTheLayersOrTheMemory() {
        const std::vector devices{gpu(80), processor(64)};
        QCOMPARE(gpuLayersOf(placed(devices, {.gpuLayers = 0})), 0U);
        QCOMPARE(gpuLayersOf(placed(devices, {.gpuLayers = 5})), 5U);
        QCOMPARE(gpuLayersOf(placed(devices, {.gpuLayers = 999})), 32U);
        QVERIFY(placed(devices, {.gpuBytes = 3 * gibibyte}).parts[1].plan.totalBytes() <= 3 * gibibyte);
        QCOMPARE(gpuLayersOf(placed(devices, {.gpuBytes = 1000})), 0U);
    }

    void whatOtherProgramsHoldIsLeftAlone() {
        DeviceInfo busy = gpu(8);
        busy.takenBytes = 5 * gibibyte;
        QVERIFY(placed({busy, processor(32)}).parts[1].plan.totalBytes() <= 3 * gibibyte);
    }

    void sharedMemoryIsCountedOnce() {
        QCOMPARE(placed({gpu(12), processor(12)}, {}, DType::BF16).parts.size(), 2U);
        LAMELLA_VERIFY_ERROR(placed({gpu(12, DeviceKind::Integrated), processor(12)}, {}, DType::BF16),
                             "The weights do not fit. This computer's memory has");
        const Placement placement = placed({gpu(4, DeviceKind::Integrated), processor(8)});
        QVERIFY(placement.parts[0].plan.totalBytes() + placement.parts[1].plan.totalBytes() <= 7 * gibibyte);
    }
};

LAMELLA_SUITE(PlacementTest);
#include "placement_test.moc"
