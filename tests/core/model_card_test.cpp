#include "tiny_models.h"

#include "analysis/machine_fit.h"
#include "analysis/recommended_models.h"
#include "base/units.h"
#include "hub/hub.h"
#include "hub/names.h"
#include "session/placement.h"
#include "support/suite.h"

#include <algorithm>

using namespace lamella;

class ModelCardTest : public QObject {
    Q_OBJECT

    static const RecommendedModel& recommended(const std::string& title) {
        return *std::ranges::find(recommendedModels(), title, &RecommendedModel::title);
    }

    static std::vector<std::uint64_t> parametersByPart(const ModelCard& card) {
        std::vector<std::uint64_t> counts;
        counts.reserve(card.parts.size());
        for (const ModelCard::Part& part : card.parts) {
            counts.push_back(part.share.parameters);
        }
        return counts;
    }

private slots:
    void theSamplesPartsAreThoseOfItsShape() {
        const ModelCard card = readCard(locateModel("sample"));
        constexpr std::uint64_t hidden = 192;
        QCOMPARE(parametersByPart(card), std::vector({1024 * hidden, hidden * 4 * (192 + 64 + 64 + 192),
                                                      hidden * 4 * 3 * 320, 9 * hidden}));
        QCOMPARE(card.whole.parameters, 1'328'832U);
        QCOMPARE(card.whole.bitsPerParameter(), 16.0);
        QCOMPARE(card.types.size(), 1U);
        QCOMPARE(card.names.size(), 38U);
        QCOMPARE(card.names.at(2), "model.layers.0.self_attn.q_proj.weight");
        QVERIFY(card.weights.at(2).stored.empty());
    }

    void aGgufFilesTensorsHaveItsOwnNames() {
        const test::TextFolder folder;
        const test::TinyGguf file;
        std::vector<std::string> names = readCard(folder.write("m.gguf", file.bytes())).names;
        std::ranges::sort(names);
        QVERIFY(std::ranges::equal(names, file.tensors, {}, {}, &test::TinyTensors::value_type::first));
        LAMELLA_VERIFY_ERROR(readCard(folder.write("g.gguf", test::TinyGguf("gemma3").bytes())), "gemma3");
    }

    void aMixedFormatIsSplitByBytes() {
        const ModelCard card = recommended("Llama 3.1 8B").card();
        QCOMPARE(card.whole.parameters, 8'030'261'248U);
        QVERIFY(card.parts.back().part == ModelPart::Unembedding);
        std::vector<std::pair<DType, std::uint32_t>> tensors;
        double bytes = 0;
        for (const auto& [type, share] : card.types) {
            tensors.emplace_back(type, share.tensors);
            bytes += share.byteFraction;
        }
        QVERIFY(tensors == decltype(tensors)({{DType::Q4_K, 193}, {DType::Q6_K, 33}, {DType::F32, 65}}));
        QCOMPARE(bytes, 1.0);
    }

    void eachRecommendedShapeAccountsForItsPublishedFile() {
        for (const RecommendedModel& model : recommendedModels()) {
            requireRunnable(model.spec);
            QCOMPARE(hub::parseHubId(model.hubId)->text(), model.hubId);
            // What is left is the header: in a GGUF file, the vocabulary and its merges.
            const std::uint64_t header = model.bytes - model.card().whole.bytes;
            const bool isGguf = model.packing == RecommendedModel::Packing::GgufQ4KM;
            const std::uint64_t usual = !isGguf ? 30'000 : model.spec.qkNorm ? 5'950'000 : 7'835'000;
            QVERIFY2(header >= usual && header < usual + 10'000, model.title.c_str());
        }
        QVERIFY(std::ranges::is_sorted(recommendedModels(), {}, &RecommendedModel::bytes));
    }

    void aFitIsWhereTheEngineWouldPutTheModel() {
        using enum MachineFit::Kind;
        const ModelCard card = recommended("Llama 3.1 8B").card();
        const auto machine = [](double ram, double gpu) {
            std::vector<DeviceInfo> devices{
                {"cpu", "CPU", DeviceKind::Processor, std::uint64_t(ram * gibibyte)}};
            if (gpu > 0) {
                devices.insert(devices.begin(),
                               {"vulkan:0", "GPU", DeviceKind::Discrete, std::uint64_t(gpu * gibibyte)});
            }
            return devices;
        };
        QVERIFY(fitOnMachine(card, {}, machine(16, 12)).kind == Gpu);
        QVERIFY(fitOnMachine(card, {.device = "cpu"}, machine(16, 12)).kind == Processor);

        const MachineFit split = fitOnMachine(card, {}, machine(16, 4));
        const Placement placement = place(card.spec, card.weights, {}, machine(16, 4));
        QVERIFY(split.kind == Split && !split.isCramped);
        QCOMPARE(split.gpuLayers, 32 - placement.parts.at(1).layers.begin);
        QCOMPARE(split.context, placement.context);
        QCOMPARE(split.bytes, placement.parts[0].plan.totalBytes() + placement.parts[1].plan.totalBytes());

        const MachineFit none = fitOnMachine(card, {}, machine(4, 0));
        QVERIFY(none.kind == TooLarge && none.problem.starts_with("The weights do not fit"));
        double ram = 4;
        while (fitOnMachine(card, {}, machine(ram, 0)).kind == TooLarge) {
            ram += 0.125;
        }
        QVERIFY(fitOnMachine(card, {}, machine(ram, 0)).isCramped);
    }
};

LAMELLA_SUITE(ModelCardTest);
#include "model_card_test.moc"
