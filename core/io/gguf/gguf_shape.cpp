#include "io/gguf/gguf_shape.h"

#include "base/wording.h"
#include "io/settings.h"

#include <algorithm>

namespace lamella {
namespace {

void readGgufYarn(const Settings& keys, ModelShape& shape) {
    RopeScaling& scaling = shape.spec.ropeScaling;
    scaling.kind = RopeScaling::Kind::Yarn;
    scaling.originalContext =
        keys.assume("rope.scaling.original_context_length", shape.spec.trainedContext, shape.defaulted);
    scaling.betaFast = keys.get("rope.scaling.yarn_beta_fast", scaling.betaFast);
    scaling.betaSlow = keys.get("rope.scaling.yarn_beta_slow", scaling.betaSlow);
    // The converter copies transformers' "attention_factor" to this key.
    scaling.magnitude = keys.get("rope.scaling.yarn_attn_factor", yarnMagnitude(scaling.factor));
    if (keys.get("rope.scaling.yarn_ext_factor", 1.0) != 1) {
        throw unsupported(Core::tr("YaRN with an extrapolation factor"));
    }
}

void readDivisors(const StoredTensor& tensor, ModelSpec& spec) {
    if (spec.ropeScaling.kind != RopeScaling::Kind::None) {
        throw unsupported(Core::tr("{} together with other RoPE scaling", ropeDivisorsName));
    }
    if (tensor.type != "F32" || tensor.shape != std::vector<std::uint64_t>{spec.headDim / 2}) {
        throw Error(Core::tr("Its {} is not {} F32 numbers.", ropeDivisorsName, spec.headDim / 2));
    }
    validate(spec);
    spec.ropeScaling.kind = RopeScaling::Kind::Divisors;
    spec.ropeScaling.divisors.resize(spec.headDim / 2, 1);
    // A header alone has no values, and no size depends on them.
    if (!tensor.bytes.empty()) {
        decode(DType::F32, tensor.bytes, spec.ropeScaling.divisors);
    }
}

void readGgufRope(const Settings& keys, const TensorSet& stored, ModelShape& shape) {
    ModelSpec& spec = shape.spec;
    if (keys.get("rope.dimension_count", spec.headDim) != spec.headDim) {
        throw unsupported(Core::tr("partial RoPE (\"rope.dimension_count\" is not the head size)"));
    }
    spec.ropeTheta = keys.assume("rope.freq_base", 10000.0, shape.defaulted);
    // Older files state a linear factor alone, and 0 stands for none.
    const auto type = keys.get<std::string>("rope.scaling.type", "linear");
    const double factor = keys.get("rope.scaling.factor", keys.get("rope.scale_linear", 0.0));
    if (type != "none" && type != "linear" && type != "yarn") {
        throw unsupported(Core::tr("RoPE scaling of the type \"{:.40}\"", type));
    }
    if (type != "none" && factor != 0 && factor != 1) {
        spec.ropeScaling = {RopeScaling::Kind::Linear, factor};
        if (type == "yarn") {
            readGgufYarn(keys, shape);
        }
    }
    spec.ropeScaling.magnitude *= keys.get("rope.scaling.attn_factor", 1.0);
    if (const auto divisors = stored.tensors.find(ropeDivisorsName); divisors != stored.tensors.end()) {
        readDivisors(divisors->second, spec);
    }
}

/// Two kinds of converted file leave out what their model needs. Each is known by figures that only it has.
void mendOmissions(const Settings& keys, bool hasWeights, ModelShape& shape) {
    ModelSpec& spec = shape.spec;
    if (spec.architecture != "llama" || spec.ropeScaling.kind != RopeScaling::Kind::None) {
        return;
    }
    // From v0.2, which has no window, Mistral 7B's base is a million.
    const bool firstMistral = spec.layers == 32 && spec.hidden == 4096 && spec.ffn == 14336 &&
                              spec.kvHeads == 8 && spec.ropeTheta == 10000 && spec.trainedContext > 4096;
    if (firstMistral) {
        spec.slidingWindow = keys.assume("attention.sliding_window", 4096U, shape.defaulted);
    }
    if (hasWeights && spec.vocab == 128256 && spec.ropeTheta == 500000 && spec.trainedContext == 131072) {
        throw Error(Core::tr("It is a Llama 3.1 or later without the RoPE scaling in {}.", ropeDivisorsName),
                    Core::tr("Download a copy that was converted after July 2024."));
    }
}

void refuseUnreadKeys(const Settings& keys) {
    for (const char* harmless :
         {"vocab_size", "expert_used_count", "tensor_data_layout", "pooling_type", "use_parallel_residual",
          "attention.layer_norm_epsilon", "rope.scaling.finetuned", "rope.scaling.original_context_length"}) {
        keys.raw(harmless);
    }
    if (const auto key = keys.unreadKey()) {
        throw unsupported(Core::tr("a model with the setting \"{:.200}\"", *key));
    }
}

std::string ggufArchitecture(const GgufFile& first) {
    const Settings general(first.metadata, "general.");
    if (const auto type = general.get<std::string>("type", "model"); type != "model") {
        throw Error(Core::tr("It holds no model: its \"general.type\" is \"{:.40}\".", type),
                    Core::tr("Choose the model's own file. An adapter has to be merged into it first."));
    }
    auto architecture = general.get<std::string>("architecture");
    if (architecture != "llama" && architecture != "qwen2" && architecture != "qwen3") {
        throw unsupported(Core::tr("the architecture \"{:.40}\"", architecture));
    }
    return architecture;
}

std::uint32_t embeddingRows(const GgufFile& first, const TensorSet& stored, const Settings& keys) {
    const auto embedding = stored.tensors.find("token_embd.weight");
    const std::uint64_t rows = embedding != stored.tensors.end() && !embedding->second.shape.empty()
                                   ? embedding->second.shape.front()
                                   : first.strings("tokenizer.ggml.tokens").size();
    return rows != 0 ? static_cast<std::uint32_t>(std::min<std::uint64_t>(rows, UINT32_MAX))
                     : keys.get<std::uint32_t>("vocab_size");
}

} // namespace

ModelShape readGgufShape(const GgufFile& first, const TensorSet& stored) {
    ModelShape shape{{.architecture = ggufArchitecture(first)}};
    ModelSpec& spec = shape.spec;
    const Settings keys(first.metadata, spec.architecture + '.');
    if (const std::uint32_t experts = keys.get("expert_count", 0U); experts != 0) {
        throw unsupported(Core::tr("a mixture of {} experts", experts));
    }
    if (!keys.get("attention.causal", true)) {
        throw unsupported(Core::tr("attention that looks ahead (\"attention.causal\")"));
    }
    spec.layers = keys.get<std::uint32_t>("block_count");
    spec.hidden = keys.get<std::uint32_t>("embedding_length");
    spec.ffn = keys.get<std::uint32_t>("feed_forward_length");
    spec.heads = keys.get<std::uint32_t>("attention.head_count");
    spec.kvHeads = keys.assume("attention.head_count_kv", spec.heads, shape.defaulted);
    spec.headDim =
        keys.assume("attention.key_length", spec.hidden / std::max(spec.heads, 1U), shape.defaulted);
    if (keys.get("attention.value_length", spec.headDim) != spec.headDim) {
        throw unsupported(Core::tr("keys and values of different sizes"));
    }
    spec.vocab = embeddingRows(first, stored, keys);
    spec.trainedContext = keys.get<std::uint32_t>("context_length");
    spec.normEpsilon = static_cast<float>(keys.get<double>("attention.layer_norm_rms_epsilon"));
    const bool hasWeights = !stored.tensors.empty();
    spec.tiedEmbeddings = hasWeights && !stored.tensors.contains("output.weight");
    spec.qkvBias = spec.architecture == "qwen2" || stored.tensors.contains("blk.0.attn_q.bias");
    spec.qkNorm = spec.architecture == "qwen3";
    spec.slidingWindow = keys.get("attention.sliding_window", 0U);
    if (spec.architecture != "llama" && spec.slidingWindow != 0 && spec.slidingWindow < spec.trainedContext) {
        throw unsupported(Core::tr("a Qwen file that states a sliding window but not which layers have it"));
    }
    readGgufRope(keys, stored, shape);
    mendOmissions(keys, hasWeights, shape);
    refuseUnreadKeys(keys);
    requireRunnable(spec);
    return shape;
}

} // namespace lamella
