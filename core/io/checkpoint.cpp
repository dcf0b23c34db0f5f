#include "io/checkpoint.h"

#include "base/error.h"
#include "base/letter_case.h"
#include "base/wording.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

namespace lamella {
namespace {

constexpr const char* mismatchAdvice =
    Core::trLater("Check that the configuration and the weights belong to the same model.");

struct RoleNames {
    WeightRole role;
    bool inLayer;
    std::string_view huggingFace;
    std::string_view gguf;
};

constexpr std::array<RoleNames, 17> roleNames{{
    {WeightRole::Embedding, false, "model.embed_tokens.weight", "token_embd.weight"},
    {WeightRole::AttentionNorm, true, "input_layernorm.weight", "attn_norm.weight"},
    {WeightRole::Query, true, "self_attn.q_proj.weight", "attn_q.weight"},
    {WeightRole::Key, true, "self_attn.k_proj.weight", "attn_k.weight"},
    {WeightRole::Value, true, "self_attn.v_proj.weight", "attn_v.weight"},
    {WeightRole::QueryBias, true, "self_attn.q_proj.bias", "attn_q.bias"},
    {WeightRole::KeyBias, true, "self_attn.k_proj.bias", "attn_k.bias"},
    {WeightRole::ValueBias, true, "self_attn.v_proj.bias", "attn_v.bias"},
    {WeightRole::QueryNorm, true, "self_attn.q_norm.weight", "attn_q_norm.weight"},
    {WeightRole::KeyNorm, true, "self_attn.k_norm.weight", "attn_k_norm.weight"},
    {WeightRole::AttentionOut, true, "self_attn.o_proj.weight", "attn_output.weight"},
    {WeightRole::FeedForwardNorm, true, "post_attention_layernorm.weight", "ffn_norm.weight"},
    {WeightRole::Gate, true, "mlp.gate_proj.weight", "ffn_gate.weight"},
    {WeightRole::Up, true, "mlp.up_proj.weight", "ffn_up.weight"},
    {WeightRole::Down, true, "mlp.down_proj.weight", "ffn_down.weight"},
    {WeightRole::FinalNorm, false, "model.norm.weight", "output_norm.weight"},
    {WeightRole::Unembedding, false, "lm_head.weight", "output.weight"},
}};

void attachType(Weight& weight, const std::string& name, const StoredTensor& tensor, TensorNaming naming) {
    const bool gguf = naming == TensorNaming::Gguf;
    const std::optional<DType> type = parseDType(tensor.type);
    if (!type || (isQuantised(*type) && !gguf)) {
        throw Error(
            tensor.file, Core::tr("stores {} as {:.40}, which Lamella does not read.", name, tensor.type),
            gguf ? Core::tr("Choose a file in Q2_K to Q6_K, Q4_0 to Q8_0, IQ4_NL, IQ4_XS, F16, BF16 or F32.")
                 : Core::tr("Choose safetensors in F32, F16 or BF16, or a GGUF file."));
    }
    std::vector<std::uint64_t> shape{weight.columns};
    if (!weight.isVector) {
        shape.insert(shape.begin(), weight.rows);
    }
    if (tensor.shape != shape) {
        throw Error(tensor.file,
                    Core::tr("has {} in the shape {}, where {} implies {}.", name, tensor.shape,
                             gguf ? Core::tr("its header") : "config.json", shape),
                    Core::translated(mismatchAdvice));
    }
    weight.type = *type;
}

void attachBytes(Weight& weight, const std::string& name, const StoredTensor& tensor) {
    weight.stored = tensor.bytes;
    weight.mapped = true;
    if (tensor.bytes.size() != weight.bytes()) {
        throw Error(
            tensor.file,
            Core::tr("gives {} {} bytes, but its shape needs {}.", name, tensor.bytes.size(), weight.bytes()),
            Core::tr("Download it again."));
    }
}

/// Buffers that older versions of transformers saved, and a tied model's second copy of its embedding.
bool isRedundant(const std::string& name) {
    return name.find("rotary_emb.") != std::string::npos || name.ends_with(".attn_rot_embd") ||
           name == "rope.freqs" || name == "lm_head.weight";
}

DType commonestMatrixType(const std::vector<Weight>& weights) {
    std::array<std::size_t, dtypeCount> counts{};
    for (const Weight& weight : weights) {
        counts.at(static_cast<std::size_t>(weight.type)) += weight.isVector ? 0 : 1;
    }
    return static_cast<DType>(std::ranges::max_element(counts) - counts.begin());
}

} // namespace

std::string tensorName(WeightId id, TensorNaming naming) {
    const RoleNames& names = *std::ranges::find(roleNames, id.role, &RoleNames::role);
    const bool gguf = naming == TensorNaming::Gguf;
    const std::string_view name = gguf ? names.gguf : names.huggingFace;
    return names.inLayer ? fmt::format("{}.{}.{}", gguf ? "blk" : "model.layers", id.layer, name)
                         : std::string(name);
}

void TensorSet::add(const MappedFile& file, const std::map<std::string, StoredTensor>& held) {
    files.push_back(file);
    for (const auto& [name, tensor] : held) {
        const auto [entry, isNew] = tensors.emplace(name, tensor);
        if (!isNew && !isRedundant(name)) {
            throw Error(
                tensor.file,
                Core::tr("holds {:.200}, and so does {}.", name, entry->second.file.filename().string()),
                Core::tr("Check that all the shards come from one copy of the model."));
        }
    }
}

Checkpoint matchWeights(TensorSet stored, const ModelSpec& spec, TensorNaming naming) {
    std::vector<Weight> weights = weightsOf(spec, DType::F32);
    std::vector<std::string> names;
    for (Weight& weight : weights) {
        const std::string name = tensorName(weight.id, naming);
        auto found = stored.tensors.extract(name);
        if (found.empty() && spec.tiedEmbeddings && weight.id.role == WeightRole::Embedding) {
            // Saving keeps only one of two tied tensors, and some tools keep this one.
            found = stored.tensors.extract(tensorName({WeightRole::Unembedding}, naming));
        }
        if (found.empty()) {
            throw Error(stored.origin, Core::tr("has no tensor {}.", name), Core::translated(mismatchAdvice));
        }
        attachType(weight, name, found.mapped(), naming);
        if (!stored.headersOnly) {
            attachBytes(weight, name, found.mapped());
        }
        names.push_back(found.key());
    }
    for (const auto& [name, tensor] : stored.tensors) {
        if (!isRedundant(name)) {
            throw Error(tensor.file,
                        Core::tr("holds {:.200}, which this {} model does not use.", name, spec.architecture),
                        Core::translated(mismatchAdvice));
        }
    }
    std::string format = upperCase(nameOf(commonestMatrixType(weights)));
    return {std::move(weights), std::move(format), std::move(stored.files), std::move(names)};
}

void requireWithinFile(const std::filesystem::path& file, std::uint64_t size, std::uint64_t start,
                       std::uint64_t length) {
    if (start > size || length > size - start) {
        throw CutShort(file,
                       Core::tr("is cut short: it has {} bytes, and its header asks for at least {}.", size,
                                std::max({start, length, start + length})),
                       Core::tr("Download it again."));
    }
}

} // namespace lamella
