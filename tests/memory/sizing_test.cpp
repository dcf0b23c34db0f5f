#include "analysis/memory/memory_outlook.h"
#include "analysis/memory/remedies.h"
#include "analysis/presets.h"
#include "session/placement.h"
#include "support/suite.h"

#include <QRegularExpression>

#include <random>

using namespace lamella;

class SizingTest : public QObject {
    Q_OBJECT

    static Sizer sizerOf(const char* id, const Deployment& deployment = {}) {
        return Sizer(findPreset(id), deployment);
    }

    static Scenario llama8B() { return {findPreset("llama3.1-8b"), {}, {.context = 32'768}}; }

private slots:
    void presetsMatchThePublishedCounts() {
        struct Published {
            const char* id;
            std::uint64_t parameters;
            std::uint64_t kvBytesPerToken;
        };
        const std::vector<Published> published{
            {"llama1-7b", 6738415616, 524288},         {"llama1-13b", 13015864320, 819200},
            {"llama1-33b", 32528943616, 1597440},      {"llama1-65b", 65285660672, 2621440},
            {"llama2-7b", 6738415616, 524288},         {"llama2-13b", 13015864320, 819200},
            {"llama2-70b", 68976648192, 327680},       {"llama3-8b", 8030261248, 131072},
            {"llama3-70b", 70553706496, 327680},       {"llama3.1-8b", 8030261248, 131072},
            {"llama3.1-70b", 70553706496, 327680},     {"llama3.1-405b", 405853388800, 516096},
            {"llama3.2-1b", 1235814400, 32768},        {"llama3.2-3b", 3212749824, 114688},
            {"mistral-7b-v0.1", 7241732096, 131072},   {"qwen2.5-7b", 7615616512, 57344},
            {"qwen3-8b", 8190735360, 147456},          {"smollm2-135m", 134515008, 23040},
            {"tinyllama-1.1b", 1100048384, 22528},     {"llama4-scout", 107769861120, 196608},
            {"llama4-maverick", 400711848960, 196608}, {"deepseek-v3", 671026419200, 70272}};
        QCOMPARE(presets().size(), published.size());
        for (const Published& model : published) {
            QCOMPARE(parameterCounts(findPreset(model.id)).total, model.parameters);
            const Footprint oneToken = sizerOf(model.id).footprint({});
            QCOMPARE(oneToken.kvBytes, model.kvBytesPerToken);
            QCOMPARE(oneToken.weightBytes, 2 * model.parameters);
        }
        QCOMPARE(parameterCounts(findPreset("llama4-scout")).active, 17'172'894'720U);
        QCOMPARE(parameterCounts(findPreset("llama4-maverick")).active, 17'184'691'200U);
        QCOMPARE(parameterCounts(findPreset("deepseek-v3")).active, 37'552'297'472U);
    }

    void theFormulaIsExact() {
        const Sizer sizer = sizerOf("llama3.1-8b");
        QCOMPARE(sizer.footprint({.context = 8192}).kvBytes, gibibyte);
        QCOMPARE(sizerOf("llama2-7b").footprint({.context = 8192}).kvBytes, 4 * gibibyte);
        QCOMPARE(sizer.footprint({.context = 8192, .chats = 4}).kvBytes, 4 * gibibyte);
        QCOMPARE(sizer.footprint({.context = 131'072}).kvBytes, 16 * gibibyte);
        QCOMPARE(sizer.footprint({.context = 8192, .cache = CacheFormat::Q8_0}).kvBytes, gibibyte / 64 * 34);
        QCOMPARE(sizer.footprint({.context = 8192, .cache = CacheFormat::Q4_0}).kvBytes, gibibyte / 64 * 18);
        QCOMPARE(sizer.footprint({.context = 8192, .cache = CacheFormat::Fp8}).sum().cacheBytes,
                 gibibyte / 2);
        const Footprint padded = sizer.footprint({.context = 17, .chats = 3, .pageTokens = 16});
        QCOMPARE(padded.kvBytes, 128 * kibibyte * 17 * 3);
        QCOMPARE(padded.sum().wasteBytes(), 128 * kibibyte * 15 * 3);
    }

    void aWindowBoundsOnlyTheWindowedFigure() {
        const Sizer sizer = sizerOf("mistral-7b-v0.1");
        QCOMPARE(sizer.footprint({.context = 32'768}).kvBytes, 4 * gibibyte);
        QCOMPARE(sizer.footprint({.context = 32'768}).kvBytesWindowed, gibibyte / 2);
        QCOMPARE(sizer.footprint({.context = 1024}).kvBytesWindowed, gibibyte / 8);
    }

    void aLayerWithNoWindowKeepsEveryToken() {
        ModelSpec spec = findPreset("mistral-7b-v0.1").spec;
        spec.windowedLayers.assign(spec.layers, false);
        std::fill_n(spec.windowedLayers.begin(), 8, true);
        // A token takes 4 KiB in each layer.
        QCOMPARE(Sizer({.spec = spec}).footprint({.context = 32'768, .chats = 3}).kvBytesWindowed,
                 std::uint64_t{3} * 4096 * (8 * 4096 + 24 * 32'768));
    }

    void chunksKeepEveryTokenInEachFourthLayer() {
        const Sizer scout = sizerOf("llama4-scout");
        const std::uint64_t kept = std::uint64_t{4096} * (12 * 131'072 + 36 * 8192);
        QCOMPARE(scout.footprint({.context = 131'072}).kvBytesWindowed, kept);
        QCOMPARE(scout.footprint({.context = 131'072}).sum().cacheBytes, 24 * gibibyte);
        QCOMPARE(scout.footprint({.context = 131'072, .evicts = true}).sum().cacheBytes, kept);
        QVERIFY(!scout.estimateReasons({}).empty());
    }

    void aChangedShapeKeepsAFilesMixOfFormats() {
        const ModelSpec spec = findPreset("llama3-8b").spec;
        std::vector<Weight> weights = weightsOf(spec, DType::Q4_K);
        const auto mixed = [](const Weight& weight) {
            return weight.id.role == WeightRole::Up ? DType::Q8_0
                   : weight.isVector                ? DType::F32
                                                    : DType::Q4_K;
        };
        for (Weight& weight : weights) {
            weight.type = mixed(weight);
        }
        PlannedModel deeper = plannedModelOf("file", spec, weights, "Q4_K_M");
        deeper.spec.layers = 40;
        const WeightFormat own(deeper, "q4_k_m");
        for (const PlannedTensor& tensor : own.tensors()) {
            QCOMPARE(tensor.weight.type, mixed(tensor.weight));
        }
        QCOMPARE(WeightFormat(deeper, "f16").totalBytes(), 2 * parameterCounts(deeper).total);
    }

    void servingFormatsLeaveTheEndsInSixteenBits() {
        const auto bytes = [](const char* format) {
            return WeightFormat(findPreset("llama3.1-8b"), format).totalBytes();
        };
        const std::uint64_t inBlocks = 32ULL * 4096 * (2 * 4096 + 2 * 1024 + 3 * 14'336);
        const std::uint64_t rest = 2 * (8'030'261'248 - inBlocks);
        QCOMPARE(bytes("fp8"), rest + inBlocks + inBlocks / 128 / 128 * 4);
        QCOMPARE(bytes("awq"), rest + inBlocks / 2 + inBlocks / 128 * 5 / 2);
        QCOMPARE(bytes("gptq"), bytes("awq") + 32ULL * (6 * 4096 + 14'336) * 4);
        LAMELLA_VERIFY_ERROR(bytes("q4"), "q4_k_m");
    }

    void vllmHoldsOneLongChatWhereLamellaHoldsTwo() {
        Scenario scenario = llama8B();
        QCOMPARE(answersFor(scenario).mostChats, 2U);
        QVERIFY(answersFor(scenario).estimateReasons.empty());
        scenario.useRuntime(Runtime::Vllm);
        const MemoryAnswers answers = answersFor(scenario);
        QCOMPARE(answers.mostChats, 1U);
        QCOMPARE(answers.footprint.pageTokens, 16U);
        QCOMPARE(answers.estimateReasons, std::vector<std::string>{"vLLM"});
        QCOMPARE(scenario.budget.usableBytes(), 24 * gibibyte * 9 / 10 - gibibyte);
    }

    void aDevicesBudgetIsTheLoadersOwn() {
        const DeviceInfo processor{"cpu", "A processor", DeviceKind::Processor, 32 * gibibyte};
        Scenario scenario = llama8B();
        scenario.useDevice(processor);
        scenario.useRuntime(Runtime::Vllm);
        scenario.useRuntime(Runtime::Lamella);
        const std::uint32_t longest = answersFor(scenario).longestContext;
        const ModelSpec& spec = scenario.model.spec;
        const auto load = [&](std::uint32_t context) {
            return place(spec, weightsOf(spec, DType::BF16), {.context = context}, {processor});
        };
        QCOMPARE(load(longest).context, longest);
        LAMELLA_VERIFY_ERROR(load(longest + 1), "cache does not fit");
        scenario.useSize(24 * gibibyte);
        QCOMPARE(scenario.budget.usableBytes(), 24 * gibibyte);
    }

    void kvHeadsAreCopiedOnceTheyRunOut() {
        const std::uint64_t gains = 2ULL * 8192 * (2 * 80 + 1);
        const std::uint64_t oneKvHead = 2ULL * 80 * 2 * 128 * 8192;
        for (const std::uint32_t gpus : {2U, 8U, 16U, 64U}) {
            const Footprint split = sizerOf("llama3.1-70b", {.gpus = gpus}).footprint({.context = 8192});
            QCOMPARE(split.gpus.size(), gpus);
            QCOMPARE(split.fullest().kvBytes, split.kvBytes / std::min(gpus, 8U));
            QCOMPARE(split.sum().weightBytes,
                     split.weightBytes + (gpus - 1) * gains + (std::max(gpus, 8U) - 8) * oneKvHead);
        }
        const Footprint latent = sizerOf("deepseek-v3", {.gpus = 8}).footprint({.context = 8192});
        QCOMPARE(latent.fullest().kvBytes, latent.kvBytes);
        LAMELLA_VERIFY_ERROR(sizerOf("qwen2.5-7b", {.gpus = 8}), "1, 2, 4, 28, or split by layer");
    }

    void aLayerSplitHoldsEachLayerOnce() {
        const Deployment byLayer{.weightFormat = "q4_k_m", .gpus = 3, .split = GpuSplit::Layer};
        const Footprint split = sizerOf("llama3.1-8b", byLayer).footprint({.context = 8192});
        QCOMPARE(split.sum().weightBytes, split.weightBytes);
        QCOMPARE(split.gpus[0].kvBytes, gibibyte / 32 * 11);
        QCOMPARE(split.gpus[2].kvBytes, gibibyte / 32 * 10);
        // Both ends need a tied embedding.
        const Footprint tied = sizerOf("llama3.2-1b", {.gpus = 2, .split = GpuSplit::Layer}).footprint({});
        QCOMPARE(tied.sum().weightBytes - tied.weightBytes, 2ULL * 128'256 * 2048);
    }

    void aStepReadsTheWeightsAndTheCache() {
        Scenario scenario = llama8B();
        const std::uint64_t weights = 2 * (8'030'261'248 - 128'255ULL * 4096);
        const MemoryAnswers answers = answersFor(scenario);
        QCOMPARE(answers.ownSharing().stepBytes, weights + 4 * gibibyte);
        QCOMPARE(answers.ownSharing().tokensPerSecond, 1e12 / (weights + 4 * gibibyte));
        QCOMPARE(answers.sharing.front().stepBytes, weights + 16 * gibibyte);
        QCOMPARE(answers.copiedLayerBytes, gibibyte / 2);
        scenario.deployment = {.gpus = 4, .split = GpuSplit::Layer};
        QCOMPARE(answersFor(scenario).ownSharing().stepBytes, weights + 4 * gibibyte);
        scenario = {findPreset("llama4-scout")};
        QCOMPARE(answersFor(scenario).ownSharing().stepBytes,
                 2 * (17'172'894'720 - 202'047ULL * 5120) + 196'608);
    }

    void theAnswerFitsAndOneMoreDoesNot() {
        std::mt19937 random(7);
        const auto upTo = [&](std::size_t most) { return static_cast<std::uint32_t>(1 + random() % most); };
        const auto anyOf = [&](const auto& choices) { return choices[upTo(choices.size()) - 1]; };
        for (const Preset& preset : presets()) {
            for (const std::uint32_t pageTokens : {0U, 1U, 16U, 100U}) {
                Deployment deployment{anyOf(weightFormatNames()), anyOf(runtimes), 1, anyOf(gpuSplits),
                                      anyOf(plannedDeviceKinds)};
                deployment.gpus = upTo(2) == 1 ? 1 : anyOf(gpuChoices(preset, deployment.split));
                const Sizer sizer(preset, deployment);
                const ChatLoad load{upTo(20'000), upTo(8), anyOf(cacheFormats), pageTokens, upTo(4) == 1};
                const std::uint64_t budget =
                    sizer.footprint(load).fullest().totalBytes() + upTo(8000) * mebibyte;
                const auto fits = [&](std::uint32_t context, std::uint32_t chats) {
                    return sizer.footprint({context, chats, load.cache, pageTokens, load.evicts})
                               .fullest()
                               .totalBytes() <= budget;
                };
                const std::uint32_t longest = sizer.longestContext(load, budget);
                const std::uint32_t page = pageTokens != 0 ? pageTokens : defaultPageTokens(longest);
                QVERIFY(longest >= load.context && longest % page == 0 && fits(longest, load.chats));
                QVERIFY(longest + page > maxContext || !fits(longest + page, load.chats));
                const std::uint32_t chats = sizer.footprint(load).mostChats(budget);
                QVERIFY(fits(load.context, chats) && !fits(load.context, chats + 1));
            }
        }
    }

    void theLeastLossyChangeComesFirst() {
        const auto changes = [](const Scenario& scenario) {
            QStringList all;
            for (const Remedy& remedy : remediesFor(scenario)) {
                all << QString::fromStdString(remedy.change) +
                           (answersFor(remedy.scenario).fits ? "" : " (wrong)");
            }
            return all.join("; ");
        };
        Scenario scenario = llama8B();
        QCOMPARE(changes(scenario), "");
        scenario.load.chats = 3;
        QCOMPARE(changes(scenario),
                 "q8_0 cache; Q8_0 weights; 2 chats; " +
                     QString::fromStdString(formatCount(answersFor(scenario).longestContext)) +
                     " tokens; 2 GPUs");
        scenario.useRuntime(Runtime::Vllm);
        QVERIFY2(changes(scenario).startsWith("FP8 weights; 1 chat"), qPrintable(changes(scenario)));
        scenario = llama8B();
        scenario.load.context = 131'072;
        scenario.useSize(8 * gibibyte);
        QVERIFY2(
            changes(scenario).contains(QRegularExpression("^Q6_K weights . [0-9,]+ tokens; . GPUs[a-z ]*$")),
            qPrintable(changes(scenario)));
        scenario = {findPreset("llama3.1-405b")};
        QCOMPARE(changes(scenario), "42 GPUs by layer");
        scenario.budget.bytes = gibibyte;
        QCOMPARE(changes(scenario), "");
    }

    void nothingOverflowsAtTheLimits() {
        const Sizer largest = sizerOf("llama3.1-405b");
        QCOMPARE(largest.longestContext({}, 24 * gibibyte), 0U);
        QCOMPARE(largest.footprint({}).mostChats(24 * gibibyte), 0U);
        QCOMPARE(largest.longestContext({}, UINT64_MAX), maxContext);
        const ChatLoad everything{maxContext, UINT32_MAX, CacheFormat::F32};
        // 2^64 bytes over 2^32 chats of 1,032,192 bytes a token is 4,161 tokens: 65 whole pages.
        QCOMPARE(largest.longestContext({1, UINT32_MAX, CacheFormat::F32, 64}, UINT64_MAX), 4160U);
        LAMELLA_VERIFY_ERROR(largest.footprint(everything), "fewer chats");
        QCOMPARE(largest.footprint({maxContext, 1024}).kvBytes, 516'096ULL * maxContext * 1024);
        QCOMPARE(sizerOf("smollm2-135m").footprint({}).mostChats(UINT64_MAX), UINT32_MAX);
    }

    void theWidestModelStaysInRange() {
        Scenario scenario{findPreset("llama4-maverick"),
                          {.weightFormat = "f32", .gpus = 256},
                          {maxContext, 8, CacheFormat::F32}};
        ModelSpec& spec = scenario.model.spec;
        spec = {.layers = 1024,
                .hidden = 65'536,
                .ffn = 131'072,
                .heads = 1024,
                .kvHeads = 1,
                .headDim = 512,
                .vocab = 2'097'152,
                .trainedContext = maxContext};
        scenario.model.experts = Experts{1024, 1024, 64, 131'072};
        const MemoryOutlook outlook = outlookFor(Sizer(scenario.model, scenario.deployment), scenario);
        QVERIFY(!outlook.fits && outlook.footprint.totalBytes() > outlook.footprint.weightBytes);
        QCOMPARE(outlook.footprint.weightBytes, 4 * outlook.parameters.total);
        QCOMPARE(outlook.footprint.sum().kvBytes, 256 * (8ULL << 46U));
        QCOMPARE(outlook.sharing.front().kvBytes, 1024 * (8ULL << 46U));
    }

    void theOutlookIsThePlannersAtEveryPoint() {
        const ModelSpec& spec = findPreset("llama3.1-8b").spec;
        const ModelPlanner planner(spec, weightsOf(spec, DType::BF16));
        const auto planned = [&](std::uint32_t context, std::uint32_t chats) {
            return planner.plan(Workload::full(context, chats, DType::F16));
        };
        const MemoryOutlook outlook =
            outlookFor(sizerOf("llama3.1-8b"), {findPreset("llama3.1-8b"), {}, {5000, 3}});
        QCOMPARE(outlook.curve.back().context, spec.trainedContext);
        for (const CurvePoint& point : outlook.curve) {
            const MemoryPlan plan = planned(point.context, 3);
            QCOMPARE(point.share.totalBytes(), plan.totalBytes());
            QCOMPARE(point.multiHeadBytes, static_cast<double>(plan.totalBytes() + 3 * plan.cacheBytes()));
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
