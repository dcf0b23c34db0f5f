#include "analysis/memory_outlook.h"
#include "analysis/presets.h"
#include "analysis/sizing.h"
#include "support/suite.h"

#include <random>

using namespace lamella;

class SizingTest : public QObject {
    Q_OBJECT

    static Sizer sizerOf(const ModelSpec& spec) { return {spec, weightsOf(spec, presetWeightType)}; }

private slots:
    void presetsMatchThePublishedCounts() {
        struct Published {
            const char* id;
            std::uint64_t parameters;
            std::uint64_t kvBytesPerToken;
        };
        const std::vector<Published> published{
            {"llama1-7b", 6738415616, 524288},       {"llama1-13b", 13015864320, 819200},
            {"llama1-33b", 32528943616, 1597440},    {"llama1-65b", 65285660672, 2621440},
            {"llama2-7b", 6738415616, 524288},       {"llama2-13b", 13015864320, 819200},
            {"llama2-70b", 68976648192, 327680},     {"llama3-8b", 8030261248, 131072},
            {"llama3-70b", 70553706496, 327680},     {"llama3.1-8b", 8030261248, 131072},
            {"llama3.1-70b", 70553706496, 327680},   {"llama3.1-405b", 405853388800, 516096},
            {"llama3.2-1b", 1235814400, 32768},      {"llama3.2-3b", 3212749824, 114688},
            {"mistral-7b-v0.1", 7241732096, 131072}, {"qwen2.5-7b", 7615616512, 57344},
            {"qwen3-8b", 8190735360, 147456},        {"smollm2-135m", 134515008, 23040},
            {"tinyllama-1.1b", 1100048384, 22528}};
        QCOMPARE(presets().size(), published.size());
        for (const Published& model : published) {
            const ModelSpec& spec = findPreset(model.id).spec;
            QCOMPARE(parameterCount(spec), model.parameters);
            const Footprint oneToken = sizerOf(spec).footprint({});
            QCOMPARE(oneToken.kvBytes, model.kvBytesPerToken);
            QCOMPARE(oneToken.weightBytes, 2 * model.parameters);
        }
    }

    void theFormulaIsExact() {
        const Sizer sizer = sizerOf(findPreset("llama3.1-8b").spec);
        QCOMPARE(sizer.footprint({.context = 8192}).kvBytes, gibibyte);
        QCOMPARE(sizer.kvBytesWith(32, {.context = 8192}), 4 * gibibyte);
        QCOMPARE(sizer.footprint({.context = 8192, .chats = 4}).kvBytes, 4 * gibibyte);
        QCOMPARE(sizer.footprint({.context = 131'072}).kvBytes, 16 * gibibyte);
        QCOMPARE(sizer.footprint({.context = 8192, .kvType = DType::Q8_0}).kvBytes, gibibyte / 64 * 34);
        const Footprint padded = sizer.footprint({.context = 17, .chats = 3, .pageTokens = 16});
        QCOMPARE(padded.kvBytes, 128 * kibibyte * 17 * 3);
        QCOMPARE(padded.cacheBytes, 128 * kibibyte * 32 * 3);
    }

    void aWindowBoundsOnlyTheWindowedFigure() {
        const Sizer sizer = sizerOf(findPreset("mistral-7b-v0.1").spec);
        QCOMPARE(sizer.footprint({.context = 32'768}).kvBytes, 4 * gibibyte);
        QCOMPARE(sizer.footprint({.context = 32'768}).kvBytesWindowed, gibibyte / 2);
        QCOMPARE(sizer.footprint({.context = 1024}).kvBytesWindowed, gibibyte / 8);
    }

    void aLayerWithNoWindowKeepsEveryToken() {
        ModelSpec spec = findPreset("mistral-7b-v0.1").spec;
        spec.windowedLayers.assign(spec.layers, false);
        std::fill_n(spec.windowedLayers.begin(), 8, true);
        // A token takes 4 KiB in each layer.
        QCOMPARE(sizerOf(spec).footprint({.context = 32'768, .chats = 3}).kvBytesWindowed,
                 std::uint64_t{3} * 4096 * (8 * 4096 + 24 * 32'768));
    }

    void aChangedShapeKeepsAFilesMixOfFormats() {
        Model model{.spec = findPreset("llama3-8b").spec};
        model.weights = weightsOf(model.spec, DType::Q4_K);
        const auto mixed = [](const Weight& weight) {
            return weight.id.role == WeightRole::Embedding || weight.id.role == WeightRole::Down ? DType::Q6_K
                   : weight.isVector                                                             ? DType::F32
                                     : DType::Q4_K;
        };
        for (Weight& weight : model.weights) {
            weight.type = mixed(weight);
        }
        ModelSpec deeper = model.spec;
        deeper.layers = 40;
        for (const Weight& weight : weightsToPlan(&model, deeper, DType::Q4_K)) {
            QCOMPARE(weight.type, mixed(weight));
        }
        QCOMPARE(weightsToPlan(&model, deeper, DType::F16).front().type, DType::F16);
    }

    void aStepReadsOneRowOfAnUntiedEmbedding() {
        const Sizer sizer = sizerOf(findPreset("llama3.1-8b").spec);
        QCOMPARE(sizer.stepBytesWith(8, {.context = 8192}),
                 2 * (8'030'261'248 - 128'255ULL * 4096) + gibibyte);
    }

    void theAnswerFitsAndOneMoreDoesNot() {
        std::mt19937 random(7);
        const auto upTo = [&](std::uint32_t most) { return static_cast<std::uint32_t>(1 + random() % most); };
        for (const Preset& preset : presets()) {
            const Sizer sizer = sizerOf(preset.spec);
            const ModelPlanner planner(preset.spec, weightsOf(preset.spec, presetWeightType));
            for (const std::uint32_t pageTokens : {0U, 1U, 16U, 100U}) {
                const ChatLoad load{upTo(20'000), upTo(8), static_cast<DType>(random() % 4), pageTokens};
                const std::uint64_t budget = sizer.footprint(load).totalBytes() + upTo(8000) * mebibyte;
                const auto total = [&](std::uint32_t context, std::uint32_t chats) {
                    return planner.plan(Workload::full(context, chats, load.kvType, pageTokens)).totalBytes();
                };
                QCOMPARE(sizer.footprint(load).totalBytes(), total(load.context, load.chats));
                const std::uint32_t longest = sizer.longestContext(load, budget);
                const std::uint32_t page = pageTokens != 0 ? pageTokens : defaultPageTokens(longest);
                QVERIFY(longest >= load.context && longest % page == 0);
                QVERIFY(total(longest, load.chats) <= budget && total(longest + page, load.chats) > budget);
                const std::uint32_t chats = sizer.footprint(load).mostChats(budget);
                QVERIFY(total(load.context, chats) <= budget && total(load.context, chats + 1) > budget);
            }
        }
    }

    void nothingOverflowsAtTheLimits() {
        const Sizer largest = sizerOf(findPreset("llama3.1-405b").spec);
        QCOMPARE(largest.longestContext({}, 24 * gibibyte), 0U);
        QCOMPARE(largest.footprint({}).mostChats(24 * gibibyte), 0U);
        QCOMPARE(largest.longestContext({}, UINT64_MAX), maxContext);
        const ChatLoad everything{maxContext, UINT32_MAX, DType::F32};
        // 2^64 bytes over 2^32 chats of 1,032,192 bytes a token is 4,161 tokens: 65 whole pages.
        QCOMPARE(largest.longestContext({1, UINT32_MAX, DType::F32, 64}, UINT64_MAX), 4160U);
        LAMELLA_VERIFY_ERROR(largest.footprint(everything), "fewer chats");
        QCOMPARE(largest.footprint({maxContext, 1024}).kvBytes, 516'096ULL * maxContext * 1024);
        QCOMPARE(sizerOf(findPreset("smollm2-135m").spec).footprint({}).mostChats(UINT64_MAX), UINT32_MAX);
    }

    void theOutlookIsThePlannersAtEveryPoint() {
        const ModelSpec& spec = findPreset("llama3.1-8b").spec;
        const ModelPlanner planner(spec, weightsOf(spec, presetWeightType));
        const auto planned = [&](std::uint32_t context, std::uint32_t chats) {
            return planner.plan(Workload::full(context, chats, DType::F16));
        };
        const MemoryOutlook outlook = outlookFor(sizerOf(spec), {5000, 3}, 24 * gibibyte);
        QCOMPARE(outlook.curve.back().footprint.context, spec.trainedContext);
        for (const CurvePoint& point : outlook.curve) {
            const MemoryPlan plan = planned(point.footprint.context, 3);
            QCOMPARE(point.footprint.totalBytes(), plan.totalBytes());
            QCOMPARE(point.multiHeadBytes, plan.totalBytes() + 3 * plan.cacheBytes());
        }
        int fitting = 0;
        for (const auto& row : outlook.fitMap) {
            for (const FitCell& cell : row) {
                QCOMPARE(cell.totalBytes, planned(cell.context, cell.chats).totalBytes());
                fitting += cell.fits ? 1 : 0;
            }
        }
        // Every cell with at most 8 GiB of cache.
        QCOMPARE(fitting, 21);
    }

    void kvHeadsDivideTheQueryHeads() {
        QCOMPARE(kvHeadChoices(28), (std::vector{1U, 2U, 4U, 7U, 14U, 28U}));
    }
};

LAMELLA_SUITE(SizingTest);
#include "sizing_test.moc"
