#include "tiny_models.h"

#include "support/suite.h"

#include <cmath>
#include <numbers>

using namespace lamella;

class ConfigTest : public QObject {
    Q_OBJECT

    test::TinyFolder folder_;

    ModelShape shapeWith(const std::string& changes) const {
        folder_.configure(changes.c_str());
        return ModelSource::open(folder_.path())->shape();
    }
    ModelSpec specWith(const std::string& changes) const { return shapeWith(changes).spec; }

private slots:
    void llama3ScalingIsReadInEverySpellingWithTheFilesFactor() {
        const std::string scaling = R"("factor": 32, "low_freq_factor": 1, "high_freq_factor": 4,
                                       "original_max_position_embeddings": 8192)";
        for (
            const char* form :
            {R"({{"rope_theta": 5e5, "rope_scaling": {{"rope_type": "llama3", {0}}}}})",
             R"({{"rope_theta": 5e5, "rope_scaling": {{"type": "llama3", {0}}}}})",
             R"({{"rope_scaling": null, "rope_parameters": {{"rope_theta": 5e5, "rope_type": "llama3", {0}}}}})",
             R"({{"rope_parameters": {{"full_attention": {{"rope_theta": 5e5, "rope_type": "llama3", {0}}}}}}})"}) {
            const std::vector<float> table =
                rotaryFrequencies(specWith(fmt::format(fmt::runtime(form), scaling)));
            QCOMPARE(table.size(), 8U);
            const auto plain = [](int pair) { return std::pow(5e5, -pair / 8.0); };
            const double kept = (8192 * plain(4) / (2 * std::numbers::pi) - 1) / 3;
            QCOMPARE(table[3], static_cast<float>(plain(3)));
            QCOMPARE(table[4], static_cast<float>(plain(4) * (kept + (1 - kept) / 32)));
            QCOMPARE(table[5], static_cast<float>(plain(5) / 32));
        }
    }

    void theNewBlockComesFirstAndADefaultIsShown() {
        const ModelShape stated = shapeWith(R"({"rope_theta": 7, "rope_parameters": {"rope_theta": 1e6}})");
        QCOMPARE(stated.spec.ropeTheta, 1e6);
        QVERIFY(!stated.defaulted.contains("rope_theta"));
        QCOMPARE(shapeWith("{}").defaulted.at("rope_theta"), "10000");
    }

    void yarnTakesItsMagnitudeAsTransformersDoes() {
        const auto yarn = [&](const std::string& more) {
            return specWith(R"({"rope_scaling": {"type": "yarn", )" + more + "}}").ropeScaling;
        };
        QCOMPARE(yarn(R"("factor": 4)").magnitude, 1 + 0.1 * std::log(4));
        QCOMPARE(yarn(R"("factor": 4)").originalContext, 64.0);
        QCOMPARE(yarn(R"("factor": 4, "attention_factor": 1.5)").magnitude, 1.5);
        QCOMPARE(yarn(R"("factor": 4, "mscale": 0.7, "mscale_all_dim": 0.7)").magnitude, 1.0);
        QCOMPARE(yarn(R"("original_max_position_embeddings": 8)").factor, 8.0);
    }

    void eachFamilyHasItsOwnDefaults() {
        const auto spec = [&](const std::string& family, const std::string& kvHeads = R"("absent")") {
            return specWith(
                R"({"hidden_size": 2560, "num_attention_heads": 64, "max_position_embeddings": "absent",
                "model_type": ")" +
                family + R"(", "num_key_value_heads": )" + kvHeads + "}");
        };
        const auto figures = [](const ModelSpec& of) {
            return QList{of.kvHeads, of.headDim, of.trainedContext, of.slidingWindow};
        };
        QCOMPARE(figures(spec("llama")), QList({64U, 40U, 2048U, 0U}));
        QCOMPARE(figures(spec("mistral")), QList({8U, 40U, 131072U, 4096U}));
        QCOMPARE(figures(spec("qwen2")), QList({32U, 40U, 32768U, 0U}));
        QCOMPARE(figures(spec("qwen3")), QList({32U, 128U, 32768U, 0U}));
        QCOMPARE(spec("qwen2", "null").kvHeads, 64U);
        QVERIFY(spec("qwen2").qkvBias && !spec("qwen2").qkNorm && spec("qwen3").qkNorm &&
                !spec("qwen3").qkvBias);
        QCOMPARE(specWith(R"({"head_dim": 48})").headDim, 48U);
    }

    void windowsHonourNullAndTheSwitch() {
        const auto windows = [&](const std::string& more) {
            const ModelSpec spec = specWith(R"({"num_hidden_layers": 3, )" + more + "}");
            return QList{spec.windowOf(0), spec.windowOf(1), spec.windowOf(2)};
        };
        QCOMPARE(windows(R"("model_type": "mistral", "sliding_window": 9)"), QList({9U, 9U, 9U}));
        QCOMPARE(windows(R"("model_type": "mistral", "sliding_window": null)"), QList({0U, 0U, 0U}));
        const std::string qwen = R"("model_type": "qwen2", "sliding_window": 9, "max_window_layers": 1, )";
        QCOMPARE(windows(qwen + R"("use_sliding_window": false)"), QList({0U, 0U, 0U}));
        QCOMPARE(windows(qwen + R"("use_sliding_window": true)"), QList({0U, 9U, 9U}));
        QCOMPARE(windows(qwen + R"("use_sliding_window": true,
                     "layer_types": ["sliding_attention", "full_attention", "full_attention"])"),
                 QList({9U, 0U, 0U}));
    }

    void aWindowsFileReadsAsACleanOneAndEndlessNestingIsRefused() {
        const auto shapeOf = [&](const std::string& text) {
            return ModelSource::open(folder_.write("config.json", text).parent_path())->shape();
        };
        QCOMPARE(shapeOf("\xEF\xBB\xBF{\r\n\"model_type\": \"qwen3\"\r\n}\r\n").spec.headDim, 128U);
        const std::string nested = std::string(200'000, '[') + std::string(200'000, ']');
        LAMELLA_VERIFY_ERROR(shapeOf(R"({"model_type": "llama", "rope_scaling": )" + nested + "}"),
                             "limit of 64");
    }

    void whatWouldBeComputedWronglyIsRefusedByName() {
        for (const auto& [changes, named] :
             {std::pair{R"({"model_type": "gemma2"})", "gemma2"},
              {R"({"model_type": "qwen3_moe"})", "qwen3_moe"},
              {R"({"model_type": "absent"})", "model_type"},
              {R"({"attention_bias": true})", "attention_bias"},
              {R"({"mlp_bias": true})", "mlp_bias"},
              {R"({"hidden_act": "gelu"})", "gelu"},
              {R"({"is_causal": false})", "is_causal"},
              {R"({"quantization_config": {}})", "quantization_config"},
              {R"({"partial_rotary_factor": 0.5})", "partial_rotary_factor"},
              {R"({"rope_scaling": {"type": "dynamic", "factor": 2}})", "dynamic"},
              {R"({"rope_scaling": {"type": "linear", "factor": 0}})", "RoPE"},
              {R"({"rope_parameters": {"full_attention": {}, "sliding_attention": {"rope_theta": 5}}})",
               "layer type"},
              {R"({"model_type": "qwen2", "layer_types": ["linear_attention"]})", "linear_attention"},
              {R"({"model_type": "qwen2", "layer_types": []})", "layer_types"},
              {R"({"hidden_size": "32"})", "hidden_size"},
              {R"({"num_hidden_layers": 4000000000})", "layers"}}) {
            const std::string text = changes;
            LAMELLA_VERIFY_ERROR(specWith(text), named);
            LAMELLA_VERIFY_ERROR(specWith(text), "config.json");
        }
    }
};

LAMELLA_SUITE(ConfigTest);
#include "config_test.moc"
