#include "analysis/memory/planning_config.h"
#include "bench/gguf_header.h"
#include "fuzz/targets/described_gguf.h"
#include "fuzz/targets/promises.h"
#include "io/gguf/gguf_file.h"
#include "io/safetensors.h"
#include "text/unicode.h"

#include <nlohmann/json.hpp>

// The two containers of weights, each with the settings that say what the weights are.
namespace lamella::fuzz {
namespace {

using nlohmann::json;

ModelSpec smallSpec(const std::string& architecture, std::uint32_t width) {
    return {.architecture = architecture,
            .layers = 1,
            .hidden = width,
            .ffn = width,
            .heads = 2,
            .kvHeads = 1,
            .headDim = width / 2,
            .vocab = 11,
            .trainedContext = 64,
            .tiedEmbeddings = architecture != "qwen2",
            .qkvBias = architecture == "qwen2",
            .qkNorm = architecture == "qwen3"};
}

void checkTensors(const MappedFile& file, const std::map<std::string, StoredTensor>& tensors) {
    const std::span<const std::byte> whole = file.bytes();
    for (const auto& entry : tensors) {
        const std::span<const std::byte> bytes = entry.second.bytes;
        require(bytes.empty() || (bytes.data() >= whole.data() && bytes.size() <= whole.size() &&
                                  bytes.data() + bytes.size() <= whole.data() + whole.size()),
                "a tensor lies inside its file");
    }
}

void checkModel(const std::filesystem::path& path) {
    attempt([&] { parameterCounts(readPlannedModel(path)); });
    const auto model = Model::open(path, {}, TokenizerNeed::Optional);
    for (const Weight& weight : model->weights) {
        weight.decodeRow(weight.rows - 1);
    }
    require(!findInvalidUtf8(model->name), "a model's name is UTF-8");
    attempt([&] { checkTokenizer(model->tokenizer, "a hat"); });
    attempt([&] { model->chatPrompt({{Message{"user", "a hat"}}}); });
}

void readGguf(const Parts& parts, const std::filesystem::path& scratch) {
    // With no extension, as in Ollama's store, the name inside counts.
    const std::filesystem::path path = scratch / "blob";
    place(path, ggufFrom(parts(0)));
    attempt([&] {
        const GgufFile file(path);
        checkTensors(file.mapping, file.tensors);
    });
    checkModel(path);
}

json describedModel(const ModelSpec& spec, json keys, const json& ownKeys, DType type, int ggufType) {
    json own{{"block_count", spec.layers},           {"context_length", spec.trainedContext},
             {"embedding_length", spec.hidden},      {"feed_forward_length", spec.ffn},
             {"attention.head_count", spec.heads},   {"attention.head_count_kv", spec.kvHeads},
             {"attention.key_length", spec.headDim}, {"attention.layer_norm_rms_epsilon", 1e-5}};
    own.update(ownKeys);
    for (const auto& key : own.items()) {
        keys[spec.architecture + '.' + key.key()] = key.value();
    }
    keys.update(json{{"general.architecture", spec.architecture},
                     {"general.name", "Tiny"},
                     {"general.file_type", 15},
                     {"general.sampling.top_k", 40},
                     {"tokenizer.chat_template", "{{ bos_token | list | join }}{{ messages[0].content }}"}});
    json tensors;
    for (const Weight& weight : weightsOf(spec, type)) {
        json& numbers = tensors[tensorName(weight.id, TensorNaming::Gguf)] = storedShape(weight);
        numbers.insert(numbers.begin(), weight.type == type ? ggufType : 0);
    }
    return {{"keys", keys}, {"tensors", tensors}};
}

/// A header in JSON gets its length and some values. Anything else is the file itself.
std::string safetensorsFrom(std::string_view part) {
    constexpr std::size_t dataBytes = 512;
    const std::uint64_t length = part.size();
    return part.starts_with("{\"") ? std::string(reinterpret_cast<const char*>(&length), sizeof length)
                                         .append(part)
                                         .append(dataBytes, '\x3c')
                                   : std::string(part);
}

void readSafetensors(const Parts& parts, const std::filesystem::path& scratch) {
    const std::filesystem::path folder = scratch / "folder";
    std::filesystem::create_directory(folder);
    place(folder / "model.safetensors", safetensorsFrom(parts(0)));
    std::size_t index = 0;
    for (const char* name : {"config.json", "generation_config.json", "model.safetensors.index.json",
                             "lamella.json", "tokenizer_config.json"}) {
        place(folder / name, parts(++index));
    }
    attempt([&] {
        const SafetensorsFile file(folder / "model.safetensors");
        checkTensors(file.mapping, file.tensors);
    });
    checkModel(folder);
}

Parts folderSeed(const std::string& architecture, const char* settings) {
    const ModelSpec spec = smallSpec(architecture, 4);
    json header{{"__metadata__", {{"format", "pt"}}}};
    std::uint64_t offset = 0;
    for (const Weight& weight : weightsOf(spec, DType::BF16)) {
        header[tensorName(weight.id, TensorNaming::HuggingFace)] = {
            {"dtype", "BF16"},
            {"shape", storedShape(weight)},
            {"data_offsets", {offset, offset + weight.bytes()}}};
        offset += weight.bytes();
    }
    json config{{"model_type", architecture},
                {"num_hidden_layers", spec.layers},
                {"hidden_size", spec.hidden},
                {"intermediate_size", spec.ffn},
                {"num_attention_heads", spec.heads},
                {"num_key_value_heads", spec.kvHeads},
                {"head_dim", spec.headDim},
                {"vocab_size", spec.vocab},
                {"max_position_embeddings", spec.trainedContext},
                {"tie_word_embeddings", spec.tiedEmbeddings}};
    config.update(json::parse(settings));
    return {header.dump(), config.dump()};
}

} // namespace

Target ggufTarget() {
    json divided =
        describedModel(smallSpec("llama", 4), sentencePieceKeys(), {{"rope.freq_base", 5e5}}, DType::F16, 1);
    divided["tensors"]["rope_freqs.weight"] = {0, 1};
    const json stretched = describedModel(
        smallSpec("qwen2", 32), byteLevelKeys(),
        {{"rope.scaling.type", "yarn"}, {"rope.scaling.factor", 4.0}, {"rope.scaling.yarn_beta_fast", 16.0}},
        DType::Q8_0, 8);
    const json normed = describedModel(smallSpec("qwen3", 4), byteLevelKeys(), {{"rope.dimension_count", 2}},
                                       DType::BF16, 30);
    return {"gguf",
            readGguf,
            {{divided.dump()},
             {stretched.dump()},
             {normed.dump()},
             {ggufFrom(divided.dump())},
             {ggufFrom(normed.dump())}},
            "\x7f general.alignment general.type split.count split.no split.tensors.count llama.expert_count "
            "llama.attention.causal llama.attention.sliding_window llama.attention.value_length "
            "llama.rope.scaling.type llama.rope.scaling.factor llama.rope.scale_linear llama.vocab_size "
            "llama.rope.scaling.attn_factor qwen2.rope.scaling.original_context_length "
            "qwen2.rope.scaling.yarn_attn_factor qwen2.rope.scaling.yarn_ext_factor "
            "qwen3.attention.sliding_window general.sampling.temp general.sampling.mirostat "
            "general.sampling.top_p tokenizer.ggml.eot_token_id tokenizer.ggml.add_eos_token output.weight "
            "blk.0.attn_q.bias rope.freqs linear none llama qwen2 qwen3 gpt2"};
}

Target safetensorsTarget() {
    Parts whole =
        folderSeed("llama", R"({"dtype": "bfloat16", "eos_token_id": [2, -1], "rope_scaling": {"rope_type":
        "llama3", "factor": 8, "low_freq_factor": 1, "high_freq_factor": 4}})");
    whole.insert(whole.end(),
                 {R"({"do_sample": true, "temperature": 0.6, "top_k": 20, "stop_strings": ["x"]})",
                  R"({"weight_map": {"a": "model.safetensors"}})", R"({"title": "Tiny", "prompts": ["a"]})",
                  R"({"eos_token": {"content": "t"}})"});
    Parts raw = folderSeed("mistral", R"({"sliding_window": 8, "num_local_experts": 4})");
    raw[0] = safetensorsFrom(raw[0]);
    return {"safetensors",
            readSafetensors,
            {whole, raw,
             folderSeed("qwen2", R"({"use_sliding_window": true, "max_window_layers": 0, "rope_parameters":
                 {"rope_type": "yarn", "factor": 4, "rope_theta": 1e6, "mscale": 1, "mscale_all_dim": 2}})"),
             folderSeed("qwen3", R"({"layer_types": ["sliding_attention"], "num_local_experts": 4,
                 "num_experts_per_tok": 2, "moe_intermediate_size": 4, "intermediate_size_mlp": 8, "q_lora_rank": 2,
                 "kv_lora_rank": 2, "qk_rope_head_dim": 2, "qk_nope_head_dim": 2, "v_head_dim": 2,
                 "n_routed_experts": 4, "n_shared_experts": 1, "first_k_dense_replace": 0,
                 "rope_parameters": {"full_attention": {"rope_type": "linear", "factor": 2}}})")},
            "F32 F16 I8 Q8_0 lm_head.weight rotary_emb. llama4 llama4_text deepseek_v3 mixtral qwen3_moe "
            "text_config quantization_config quant_method awq fp8 bits group_size hidden_act attention_bias "
            "is_causal partial_rotary_factor original_max_position_embeddings beta_fast attention_factor "
            "truncate rms_norm_eps torch_dtype num_beams bad_words_ids attention_chunk_size moe_layers "
            "full_attention sliding_attention ../a.safetensors b.safetensors chat_template"};
}

} // namespace lamella::fuzz
