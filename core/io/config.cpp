#include "io/config.h"

#include "base/error.h"
#include "base/files.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace lamella {
namespace {

using Json = nlohmann::json;

/// A JSON object whose values are checked as they are read. A null is as good as no value.
class Settings {
public:
    explicit Settings(Json object) : object_(std::move(object)) {
        if (!object_.is_object()) {
            throw Error("It holds something else where an object of settings belongs.");
        }
    }

    bool has(const char* key) const { return object_.contains(key) && !object_.at(key).is_null(); }
    const Json& at(const char* key) const { return object_.at(key); }

    static std::uint32_t asCount(const Json& value, const char* key) {
        const double number = value.is_number() ? value.get<double>() : -1;
        if (number < 0 || number > UINT32_MAX || number != std::floor(number)) {
            throw Error(fmt::format("Its \"{}\" is not a whole number from 0 to {}.", key, UINT32_MAX));
        }
        return static_cast<std::uint32_t>(number);
    }

    std::uint32_t count(const char* key, std::optional<std::uint32_t> otherwise = {}) const {
        return has(key) ? asCount(at(key), key) : fallback(key, otherwise);
    }

    double number(const char* key, std::optional<double> otherwise = {}) const {
        return has(key) ? typed<double>(key, at(key).is_number() && at(key) >= 0, "a number of 0 or more")
                        : fallback(key, otherwise);
    }

    bool flag(const char* key, bool otherwise) const {
        return has(key) ? typed<bool>(key, at(key).is_boolean(), "true or false") : otherwise;
    }

    std::string text(const char* key, const std::optional<std::string>& otherwise = {}) const {
        return has(key) ? typed<std::string>(key, at(key).is_string(), "text") : fallback(key, otherwise);
    }

private:
    template <class T>
    T typed(const char* key, bool valid, std::string_view expected) const {
        if (!valid) {
            throw Error(fmt::format("Its \"{}\" is not {}.", key, expected));
        }
        return at(key).get<T>();
    }

    template <class T>
    static T fallback(const char* key, const std::optional<T>& otherwise) {
        if (!otherwise) {
            throw Error(fmt::format("It has no \"{}\".", key));
        }
        return *otherwise;
    }

    Json object_;
};

/// Calls `read` on the file's settings, and adds the file's name to what it throws.
template <class Read>
auto withSettings(const std::filesystem::path& path, const Read& read) {
    Json json = readJson(path);
    try {
        return read(Settings(std::move(json)));
    } catch (const Error& error) {
        throw Error(path, "cannot be used.", error.what());
    }
}

Error unsupported(const std::string& what) {
    return Error(fmt::format("Lamella does not run {}.", what),
                 "Choose an unquantised Llama, SmolLM2 or Mistral model.");
}

void readRope(const Settings& config, ModelSpec& spec) {
    const char* key = config.has("rope_scaling") ? "rope_scaling" : "rope_parameters";
    const Settings rope(config.has(key) ? config.at(key) : Json::object());
    const Settings parameters(config.has("rope_parameters") ? config.at("rope_parameters") : Json::object());
    if (parameters.has("full_attention") || parameters.has("sliding_attention")) {
        throw unsupported("RoPE that differs by layer type");
    }
    if (rope.number("partial_rotary_factor", config.number("partial_rotary_factor", 1)) != 1) {
        throw unsupported("partial RoPE (\"partial_rotary_factor\")");
    }
    spec.ropeTheta =
        rope.number("rope_theta", parameters.number("rope_theta", config.number("rope_theta", 10000)));

    const std::string type = rope.text("rope_type", rope.text("type", "default"));
    if (type == "linear") {
        spec.ropeScaling = {RopeScaling::Kind::Linear, rope.number("factor")};
    } else if (type == "llama3") {
        spec.ropeScaling = {RopeScaling::Kind::Llama3, rope.number("factor"), rope.number("low_freq_factor"),
                            rope.number("high_freq_factor"), rope.number("original_max_position_embeddings")};
    } else if (type != "default") {
        throw unsupported(fmt::format("RoPE scaling of the type \"{}\"", type));
    }
    if (spec.ropeTheta == 0 || spec.ropeScaling.factor == 0) {
        throw Error("Its RoPE base and scaling factor must be above 0.");
    }
}

void refuseUnsupported(const Settings& config, const std::string& architecture) {
    if (architecture != "llama" && architecture != "mistral") {
        throw unsupported(fmt::format("the architecture \"{}\"", architecture));
    }
    if (const std::string activation = config.text("hidden_act", "silu");
        activation != "silu" && activation != "swish") {
        throw unsupported(fmt::format("the activation \"{}\"", activation));
    }
    for (const char* key : {"attention_bias", "mlp_bias"}) {
        if (config.flag(key, false)) {
            throw unsupported(fmt::format("projections with a bias (\"{}\")", key));
        }
    }
    if (config.has("quantization_config")) {
        throw unsupported("quantised safetensors (\"quantization_config\")");
    }
    if (config.has("layer_types") && architecture == "mistral") {
        throw unsupported("a window that differs by layer (\"layer_types\")");
    }
}

ModelSpec specFrom(const Settings& config) {
    ModelSpec spec{.architecture = config.text("model_type")};
    refuseUnsupported(config, spec.architecture);
    const bool mistral = spec.architecture == "mistral";
    spec.layers = config.count("num_hidden_layers");
    spec.hidden = config.count("hidden_size");
    spec.ffn = config.count("intermediate_size");
    spec.heads = config.count("num_attention_heads");
    spec.kvHeads = config.count("num_key_value_heads", spec.heads);
    spec.headDim = config.count("head_dim", spec.hidden / std::max(spec.heads, 1U));
    spec.vocab = config.count("vocab_size");
    spec.trainedContext = config.count("max_position_embeddings", 2048);
    spec.normEpsilon = static_cast<float>(config.number("rms_norm_eps", 1e-6));
    spec.tiedEmbeddings = config.flag("tie_word_embeddings", false);
    spec.slidingWindow = mistral ? config.count("sliding_window", 0) : 0;
    readRope(config, spec);
    validate(spec);
    return spec;
}

void addEndTokens(const Settings& config, Tokens& endTokens) {
    constexpr const char* key = "eos_token_id";
    if (config.has(key)) {
        // Iterating a lone number yields that number.
        for (const Json& id : config.at(key)) {
            endTokens.push_back(Settings::asCount(id, key));
        }
    }
}

Sampling samplingFrom(const Settings& config) {
    const auto real = [&](const char* key, float otherwise) {
        return static_cast<float>(config.number(key, otherwise));
    };
    // As in transformers, a model is greedy unless it says that it samples.
    return {.repetitionPenalty = real("repetition_penalty", 1),
            .temperature = config.flag("do_sample", false) ? real("temperature", 1) : 0,
            .topK = config.count("top_k", 0),
            .topP = real("top_p", 1),
            .minP = real("min_p", 0)};
}

} // namespace

ModelSpec readModelSpec(const std::filesystem::path& folder) {
    const std::filesystem::path path = folder / "config.json";
    if (!std::filesystem::exists(path)) {
        throw Error(
            folder, "has no config.json.",
            "Choose a Hugging Face folder, with config.json, tokenizer.json and safetensors weights.");
    }
    return withSettings(path, specFrom);
}

GenerationConfig readGenerationConfig(const std::filesystem::path& folder) {
    GenerationConfig generation{.sampling = {.temperature = 0}};
    withSettings(folder / "config.json",
                 [&](const Settings& config) { addEndTokens(config, generation.endTokens); });
    if (const auto path = folder / "generation_config.json"; std::filesystem::exists(path)) {
        withSettings(path, [&](const Settings& config) {
            addEndTokens(config, generation.endTokens);
            generation.sampling = samplingFrom(config);
        });
    }
    if (const auto path = folder / "tokenizer_config.json"; std::filesystem::exists(path)) {
        generation.endPiece = withSettings(path, [](const Settings& config) {
            const bool nested = config.has("eos_token") && config.at("eos_token").is_object();
            return nested ? Settings(config.at("eos_token")).text("content") : config.text("eos_token", "");
        });
    }
    return generation;
}

ModelLabel readModelLabel(const std::filesystem::path& folder) {
    const std::filesystem::path path = folder / "lamella.json";
    if (!std::filesystem::exists(path)) {
        return {};
    }
    return withSettings(path, [](const Settings& config) {
        ModelLabel label{config.text("title", ""), config.text("description", ""), {}};
        for (const Json& prompt : config.has("prompts") ? config.at("prompts") : Json::array()) {
            if (!prompt.is_string()) {
                throw Error("Its \"prompts\" are not all text.");
            }
            label.prompts.push_back(prompt.get<std::string>());
        }
        return label;
    });
}

} // namespace lamella
