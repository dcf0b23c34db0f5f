#include "analysis/memory/planning_config.h"

#include "analysis/memory/weight_format.h"
#include "base/files.h"
#include "base/letter_case.h"
#include "base/wording.h"
#include "io/config.h"
#include "io/folder_model.h"
#include "io/settings.h"

#include <algorithm>
#include <array>

namespace lamella {
namespace {

Error notPlanned(const std::string& what) {
    return Error(Core::tr("Lamella does not plan {}.", what));
}

/// A list that only spells out what a step says already is harmless; any other would change the sizes.
void requireImplied(const Settings& config, const std::string& key, const nlohmann::json& implied) {
    if (!config.raw(key).empty() && config.raw(key) != implied) {
        throw notPlanned(Core::tr("layers that follow no regular step (\"{}\")", key));
    }
}

void readLlama4(const Settings& config, PlannedModel& model) {
    model.spec.ffn = config.get<std::uint32_t>("intermediate_size_mlp");
    model.experts = Experts{.routed = config.get<std::uint32_t>("num_local_experts"),
                            .active = config.get("num_experts_per_tok", 1U),
                            .shared = 1,
                            .ffn = config.get<std::uint32_t>("intermediate_size"),
                            .period = config.get("interleave_moe_layer_step", 1U)};
    const ChunkedAttention chunks{config.get("attention_chunk_size", 8192U),
                                  config.get("no_rope_layer_interval", 4U)};
    model.chunks = config.isNull("attention_chunk_size") ? std::nullopt : std::optional(chunks);
    validate(model);
    nlohmann::json withExperts;
    nlohmann::json withRope;
    for (std::uint32_t layer = 0; layer < model.spec.layers; ++layer) {
        if (model.experts->inLayer(layer)) {
            withExperts.push_back(layer);
        }
        withRope.push_back(model.reachOf(layer, UINT32_MAX) == UINT32_MAX ? 0 : 1);
    }
    requireImplied(config, "moe_layers", withExperts);
    if (model.chunks) {
        requireImplied(config, "no_rope_layers", withRope);
    }
}

void readDeepSeek(const Settings& config, PlannedModel& model) {
    const auto count = [&](const char* key) { return config.get<std::uint32_t>(key); };
    model.latent = LatentAttention{config.isNull("q_lora_rank") ? 0 : count("q_lora_rank"),
                                   count("kv_lora_rank"), count("qk_rope_head_dim"), count("v_head_dim")};
    model.spec.headDim = count("qk_nope_head_dim") + model.latent->ropeDim;
    model.spec.kvHeads = 1;
    model.experts = Experts{.routed = count("n_routed_experts"),
                            .active = count("num_experts_per_tok"),
                            .shared = count("n_shared_experts"),
                            .ffn = count("moe_intermediate_size"),
                            .denseLayers = count("first_k_dense_replace"),
                            .routerBias = true};
    requireImplied(config, "moe_layer_freq", 1);
}

void readMixtral(const Settings& config, PlannedModel& model) {
    model.experts = Experts{.routed = config.get("num_local_experts", 8U),
                            .active = config.get("num_experts_per_tok", 2U),
                            .ffn = model.spec.ffn};
}

void readQwenMixture(const Settings& config, PlannedModel& model) {
    model.experts = Experts{
        .routed = config.get<std::uint32_t>(config.has("num_experts") ? "num_experts" : "num_local_experts"),
        .active = config.get<std::uint32_t>("num_experts_per_tok"),
        .ffn = config.get<std::uint32_t>("moe_intermediate_size"),
        .period = config.get("decoder_sparse_step", 1U)};
    requireImplied(config, "mlp_only_layers", nlohmann::json::array());
}

/// A family that is read as a dense one, and then amended.
struct MixtureFamily {
    std::string_view name;
    std::string_view dense;
    void (*amend)(const Settings&, PlannedModel&);
};

constexpr std::array mixtureFamilies{
    MixtureFamily{"llama4_text", "llama", readLlama4}, MixtureFamily{"deepseek_v3", "llama", readDeepSeek},
    MixtureFamily{"mixtral", "mistral", readMixtral}, MixtureFamily{"qwen3_moe", "qwen3", readQwenMixture}};

void readQuantisation(const Settings& stated, PlannedModel& model) {
    const std::string method = lowerCase(stated.get<std::string>("quant_method"));
    model.format = method == "fbgemm_fp8" ? "fp8" : method;
    if (!isPlanningOnlyFormat(model.format)) {
        throw notPlanned(Core::tr("weights quantised by \"{:.40}\"", method));
    }
    if (model.format != "fp8") {
        if (const auto bits = stated.get<std::uint32_t>("bits"); bits != 4) {
            throw notPlanned(Core::tr("{} with {} bits", upperCase(method), bits));
        }
        model.groupSize =
            stated.raw("group_size") == -1 ? UINT32_MAX : stated.get("group_size", model.groupSize);
    }
}

PlannedModel modelFromConfig(const nlohmann::json& whole, std::string name) {
    const Settings outer(whole);
    nlohmann::json dense = whole;
    if (outer.raw("model_type") == "llama4") {
        outer.get<Settings>("text_config");
        dense.update(outer.raw("text_config"));
        dense["model_type"] = "llama4_text";
    }
    const Settings config(dense);
    const auto* family =
        std::ranges::find(mixtureFamilies, config.get<std::string>("model_type"), &MixtureFamily::name);
    dense.erase("quantization_config");
    if (family != mixtureFamilies.end()) {
        // The dense family's defaults are not this one's.
        for (const char* key :
             {"num_hidden_layers", "hidden_size", "intermediate_size", "num_attention_heads",
              "num_key_value_heads", "vocab_size", "max_position_embeddings"}) {
            config.get<std::uint32_t>(key);
        }
        dense["model_type"] = family->dense;
        dense["sliding_window"] = config.raw("sliding_window");
        dense["head_dim"] =
            config.get("head_dim", family->name == "llama4_text"
                                       ? 128
                                       : config.get("hidden_size", 0U) /
                                             std::max(1U, config.get("num_attention_heads", 0U)));
        for (const char* key : {"rope_scaling", "rope_parameters"}) {
            dense.erase(key);
        }
    }
    const ModelShape shape = shapeFromConfig(Settings(dense));
    PlannedModel model{.name = std::move(name),
                       .spec = shape.spec,
                       .format = std::string(shape.statedType ? nameOf(*shape.statedType) : "")};
    if (family != mixtureFamilies.end()) {
        family->amend(config, model);
    }
    if (const auto quantisation = config.find<Settings>("quantization_config")) {
        readQuantisation(*quantisation, model);
    }
    validate(model);
    return model;
}

} // namespace

PlannedModel readPlanningConfig(const std::filesystem::path& file, std::string name) {
    const nlohmann::json config = readJsonObject(file);
    return naming(file, [&] { return modelFromConfig(config, std::move(name)); });
}

PlannedModel readPlannedModel(const std::filesystem::path& path) {
    const bool isJson =
        lowerCase(path.extension().string()) == ".json" && !std::filesystem::is_directory(path);
    if (isJson && path.filename() != "config.json" &&
        (!isPresent(path.parent_path() / "config.json") || readJsonObject(path).contains("model_type"))) {
        return readPlanningConfig(path, path.stem());
    }
    const std::unique_ptr<ModelSource> source = isJson
                                                    ? std::make_unique<FolderModel>(path.parent_path(), true)
                                                    : ModelSource::open(path, {.headersOnly = true});
    std::string name = source->label().name;
    if (const std::filesystem::path config = source->path() / "config.json"; isPresent(config)) {
        PlannedModel stated = readPlanningConfig(config, name);
        if (stated.planningOnly() || isPlanningOnlyFormat(stated.format) || !source->hasWeights()) {
            return stated;
        }
    }
    const ModelSpec spec = source->shape().spec;
    if (!source->hasWeights()) {
        return {.name = std::move(name), .spec = spec, .format = ""};
    }
    const Checkpoint checkpoint = source->checkpoint(spec);
    return plannedModelOf(std::move(name), spec, checkpoint.weights, checkpoint.format);
}

} // namespace lamella
