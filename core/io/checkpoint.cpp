#include "io/checkpoint.h"

#include "base/error.h"
#include "base/files.h"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <set>

namespace lamella {
namespace {

constexpr const char* mismatchAdvice = "Check that config.json and the weights belong to the same model.";

std::string tensorName(WeightId id) {
    const auto inLayer = [&](std::string_view name) {
        return fmt::format("model.layers.{}.{}", id.layer, name);
    };
    switch (id.role) {
    case WeightRole::Embedding:
        return "model.embed_tokens.weight";
    case WeightRole::AttentionNorm:
        return inLayer("input_layernorm.weight");
    case WeightRole::Query:
        return inLayer("self_attn.q_proj.weight");
    case WeightRole::Key:
        return inLayer("self_attn.k_proj.weight");
    case WeightRole::Value:
        return inLayer("self_attn.v_proj.weight");
    case WeightRole::QueryBias:
        return inLayer("self_attn.q_proj.bias");
    case WeightRole::KeyBias:
        return inLayer("self_attn.k_proj.bias");
    case WeightRole::ValueBias:
        return inLayer("self_attn.v_proj.bias");
    case WeightRole::QueryNorm:
        return inLayer("self_attn.q_norm.weight");
    case WeightRole::KeyNorm:
        return inLayer("self_attn.k_norm.weight");
    case WeightRole::AttentionOut:
        return inLayer("self_attn.o_proj.weight");
    case WeightRole::FeedForwardNorm:
        return inLayer("post_attention_layernorm.weight");
    case WeightRole::Gate:
        return inLayer("mlp.gate_proj.weight");
    case WeightRole::Up:
        return inLayer("mlp.up_proj.weight");
    case WeightRole::Down:
        return inLayer("mlp.down_proj.weight");
    case WeightRole::FinalNorm:
        return "model.norm.weight";
    case WeightRole::Unembedding:
        break;
    }
    return "lm_head.weight";
}

/// Those that the index names, else the one standard file: a folder may hold other copies of the weights.
std::set<std::string> shardNames(const std::filesystem::path& folder) {
    const std::filesystem::path indexPath = folder / "model.safetensors.index.json";
    const bool single = std::filesystem::exists(folder / "model.safetensors");
    if (!std::filesystem::exists(indexPath)) {
        if (!single) {
            throw Error(
                folder, "has no model.safetensors.",
                "Download the model's safetensors weights into it; Lamella reads no .bin or .gguf files.");
        }
        return {"model.safetensors"};
    }
    const nlohmann::json index = readJson(indexPath);
    if (!index.contains("weight_map")) {
        throw Error(indexPath, "has no \"weight_map\".", "Download it again.");
    }
    std::set<std::string> names;
    for (const nlohmann::json& entry : index.at("weight_map")) {
        const std::string name = entry.is_string() ? entry.get<std::string>() : "";
        if (name.empty() || name.find_first_of(std::string_view("/\\\0", 3)) != std::string::npos) {
            throw Error(indexPath, "names a shard that is not a file in its folder.", "Download it again.");
        }
        if (names.insert(name).second && !std::filesystem::exists(folder / name)) {
            if (single) {
                // The index was left behind when the model was saved again as one file.
                return {"model.safetensors"};
            }
            throw Error(folder / name, "is missing, though the model's index names it.",
                        "Download it again.");
        }
    }
    return names;
}

struct FoundTensor {
    std::filesystem::path file;
    StoredTensor tensor;
};

void attach(Weight& weight, const std::string& name, const FoundTensor& found) {
    const StoredTensor& tensor = found.tensor;
    const std::optional<DType> type = parseDType(tensor.type);
    if (!type || isQuantised(*type)) {
        throw Error(found.file, fmt::format("stores {} as {}.", name, tensor.type),
                    "Lamella reads safetensors in F32, F16 and BF16.");
    }
    std::vector<std::uint64_t> shape{weight.columns};
    if (!weight.isVector) {
        shape.insert(shape.begin(), weight.rows);
    }
    if (tensor.shape != shape) {
        throw Error(
            found.file,
            fmt::format("has {} in the shape {}, where config.json implies {}.", name, tensor.shape, shape),
            mismatchAdvice);
    }
    weight.type = *type;
    weight.stored = tensor.bytes;
    weight.mapped = true;
    if (tensor.bytes.size() != weight.bytes()) {
        throw Error(found.file,
                    fmt::format("gives {} {} bytes, but its shape needs {}.", name, tensor.bytes.size(),
                                weight.bytes()),
                    "Download it again.");
    }
}

/// Buffers that older versions of transformers saved, and a tied model's second copy of its embedding.
bool isRedundant(const std::string& name) {
    return name.find("rotary_emb.") != std::string::npos || name == "rope.freqs" || name == "lm_head.weight";
}

} // namespace

Checkpoint::Checkpoint(const std::filesystem::path& folder, const ModelSpec& spec)
    : weights(weightsOf(spec, DType::F32)) {
    std::map<std::string, FoundTensor> unused;
    for (const std::string& shard : shardNames(folder)) {
        const SafetensorsFile file(folder / shard);
        for (const auto& [name, tensor] : file.tensors) {
            unused[name] = {folder / shard, tensor};
        }
        files.push_back(file.mapping);
    }
    for (Weight& weight : weights) {
        const std::string name = tensorName(weight.id);
        auto found = unused.extract(name);
        if (found.empty() && spec.tiedEmbeddings && weight.id.role == WeightRole::Embedding) {
            // Saving keeps only one of two tied tensors, and some tools keep this one.
            found = unused.extract(tensorName({WeightRole::Unembedding}));
        }
        if (found.empty()) {
            throw Error(folder, fmt::format("has no tensor {}.", name), mismatchAdvice);
        }
        attach(weight, name, found.mapped());
    }
    for (const auto& [name, found] : unused) {
        if (!isRedundant(name)) {
            throw Error(found.file,
                        fmt::format("holds {}, which the model in config.json does not use.", name),
                        mismatchAdvice);
        }
    }
}

} // namespace lamella
