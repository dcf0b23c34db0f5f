#include "io/config.h"

#include "base/wording.h"
#include "io/settings.h"

#include <algorithm>
#include <array>

namespace lamella {
namespace {

/// What transformers takes for a key that is left out, where the families differ. 0 follows from the rest.
struct Family {
    std::string_view name;
    std::uint32_t ffn;
    std::uint32_t kvHeads;
    std::uint32_t headDim;
    std::uint32_t vocab;
    std::uint32_t context;
};

constexpr std::array families{
    Family{"llama", 11008, 0, 0, 32000, 2048}, Family{"mistral", 14336, 8, 0, 32000, 131072},
    Family{"qwen2", 22016, 32, 0, 151936, 32768}, Family{"qwen3", 22016, 32, 128, 151936, 32768}};

Settings ropeBlock(const Settings& config, const std::string& key) {
    Settings block = config.get(key, Settings(nlohmann::json::object()));
    if (!block.has("full_attention") && !block.has("sliding_attention")) {
        return block;
    }
    const nlohmann::json& byLayerType = config.raw(key);
    if (std::ranges::count(byLayerType, byLayerType.front()) != std::ssize(byLayerType)) {
        throw unsupported(Core::tr("RoPE that differs by layer type"));
    }
    return Settings(byLayerType.front());
}

void readYarn(const Settings& rope, std::uint32_t context, RopeScaling& scaling) {
    const auto unlessZero = [&](const std::string& key, double otherwise) {
        return rope.get(key, 0.0) == 0 ? otherwise : rope.get<double>(key);
    };
    scaling.kind = RopeScaling::Kind::Yarn;
    scaling.factor = rope.get("factor", context / scaling.originalContext);
    scaling.betaFast = unlessZero("beta_fast", scaling.betaFast);
    scaling.betaSlow = unlessZero("beta_slow", scaling.betaSlow);
    scaling.truncate = rope.get("truncate", true);
    const double strength = rope.get("mscale", 0.0);
    const double commonStrength = rope.get("mscale_all_dim", 0.0);
    scaling.magnitude = rope.get("attention_factor", strength != 0 && commonStrength != 0
                                                         ? yarnMagnitude(scaling.factor, strength) /
                                                               yarnMagnitude(scaling.factor, commonStrength)
                                                         : yarnMagnitude(scaling.factor));
}

void readRope(const Settings& config, ModelShape& shape) {
    ModelSpec& spec = shape.spec;
    const Settings parameters = ropeBlock(config, "rope_parameters");
    const Settings rope = config.raw("rope_scaling").empty() ? parameters : ropeBlock(config, "rope_scaling");
    if (rope.get("partial_rotary_factor", config.get("partial_rotary_factor", 1.0)) != 1) {
        throw unsupported(Core::tr("partial RoPE (\"partial_rotary_factor\")"));
    }
    const Settings& withTheta = rope.has("rope_theta")         ? rope
                                : parameters.has("rope_theta") ? parameters
                                                               : config;
    spec.ropeTheta = withTheta.assume("rope_theta", 10000.0, shape.defaulted);

    const auto originalContext = [&] {
        const std::string key = "original_max_position_embeddings";
        return (config.has(key) ? config : rope).assume<double>(key, spec.trainedContext, shape.defaulted);
    };
    const auto type = rope.get("rope_type", rope.get<std::string>("type", "default"));
    if (type == "linear") {
        spec.ropeScaling = {RopeScaling::Kind::Linear, rope.get<double>("factor")};
    } else if (type == "llama3") {
        spec.ropeScaling = {RopeScaling::Kind::Llama3, rope.get<double>("factor"),
                            rope.get<double>("low_freq_factor"), rope.get<double>("high_freq_factor"),
                            originalContext()};
    } else if (type == "yarn") {
        spec.ropeScaling.originalContext = originalContext();
        readYarn(rope, spec.trainedContext, spec.ropeScaling);
    } else if (type != "default") {
        throw unsupported(Core::tr("RoPE scaling of the type \"{}\"", type));
    }
}

void readWindow(const Settings& config, ModelShape& shape) {
    ModelSpec& spec = shape.spec;
    if (spec.architecture == "llama") {
        return;
    }
    const bool qwen = spec.architecture != "mistral";
    if (!config.isNull("sliding_window") && (!qwen || config.get("use_sliding_window", false))) {
        spec.slidingWindow = config.assume("sliding_window", 4096U, shape.defaulted);
    }
    if (config.has("layer_types")) {
        for (const nlohmann::json& entry : config.raw("layer_types")) {
            const auto type = config.checked<std::string>(entry, "layer_types");
            if (type != "full_attention" && type != "sliding_attention") {
                throw unsupported(Core::tr("layers of the type \"{}\"", type));
            }
            spec.windowedLayers.push_back(type == "sliding_attention");
        }
        if (spec.windowedLayers.size() != spec.layers) {
            throw Error(Core::tr("Its \"layer_types\" does not have one entry for each of the {} layers.",
                                 spec.layers));
        }
    } else if (qwen && spec.slidingWindow != 0) {
        const std::uint32_t first = config.assume("max_window_layers", 28U, shape.defaulted);
        for (std::uint32_t layer = 0; layer < spec.layers; ++layer) {
            spec.windowedLayers.push_back(layer >= first);
        }
    }
    if (!spec.windowedLayers.empty() &&
        std::count(spec.windowedLayers.begin(), spec.windowedLayers.end(), true) == 0) {
        spec.slidingWindow = 0;
        spec.windowedLayers.clear();
    }
}

void refuseUnsupported(const Settings& config, const std::string& architecture) {
    if (const auto activation = config.get<std::string>("hidden_act", "silu");
        activation != "silu" && activation != "swish") {
        throw unsupported(Core::tr("the activation \"{}\"", activation));
    }
    for (const char* key : {"attention_bias", "mlp_bias"}) {
        // Qwen2 has its biases on Q, K and V alone, whatever these say.
        if (architecture != "qwen2" && config.get(key, false)) {
            throw unsupported(Core::tr("projections with a bias (\"{}\")", key));
        }
    }
    if (!config.get("is_causal", true)) {
        throw unsupported(Core::tr("attention that looks ahead (\"is_causal\")"));
    }
    if (config.has("quantization_config")) {
        throw Error(Core::tr("Lamella does not run quantised safetensors (\"quantization_config\")."),
                    Core::tr("Choose the model's unquantised repository, or a GGUF file of it."));
    }
}

std::optional<DType> statedType(const Settings& config) {
    const nlohmann::json& stated = config.raw(config.has("dtype") ? "dtype" : "torch_dtype");
    for (const auto& [name, type] :
         {std::pair{"float32", DType::F32}, {"float16", DType::F16}, {"bfloat16", DType::BF16}}) {
        if (stated == name) {
            return type;
        }
    }
    return std::nullopt;
}

} // namespace

ModelShape shapeFromConfig(const Settings& config) {
    ModelShape shape{{.architecture = config.get<std::string>("model_type")}};
    ModelSpec& spec = shape.spec;
    const auto* family = std::ranges::find(families, spec.architecture, &Family::name);
    if (family == families.end()) {
        throw unsupported(Core::tr("the architecture \"{}\"", spec.architecture));
    }
    refuseUnsupported(config, spec.architecture);
    const auto count = [&](const std::string& key, std::uint32_t usual, std::uint32_t implied = 0) {
        const bool followsFromRest = usual == 0 || (implied != 0 && config.isNull(key));
        return config.assume(key, followsFromRest ? implied : usual, shape.defaulted);
    };
    spec.layers = count("num_hidden_layers", 32);
    spec.hidden = count("hidden_size", 4096);
    spec.ffn = count("intermediate_size", family->ffn);
    spec.heads = count("num_attention_heads", 32);
    spec.kvHeads = count("num_key_value_heads", family->kvHeads, spec.heads);
    spec.headDim = count("head_dim", family->headDim, spec.hidden / std::max(spec.heads, 1U));
    spec.vocab = count("vocab_size", family->vocab);
    spec.trainedContext = count("max_position_embeddings", family->context);
    spec.normEpsilon = static_cast<float>(config.assume("rms_norm_eps", 1e-6, shape.defaulted));
    spec.tiedEmbeddings = config.assume("tie_word_embeddings", false, shape.defaulted);
    spec.qkvBias = spec.architecture == "qwen2";
    spec.qkNorm = spec.architecture == "qwen3";
    readRope(config, shape);
    requireRunnable(spec);
    readWindow(config, shape);
    shape.statedType = statedType(config);
    return shape;
}

ModelShape readConfig(const std::filesystem::path& file) {
    return withSettings(file, shapeFromConfig);
}

} // namespace lamella
