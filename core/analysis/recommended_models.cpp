#include "analysis/recommended_models.h"

#include "analysis/memory/weight_format.h"
#include "base/wording.h"

#include <utility>

namespace lamella {
namespace {

ModelSpec llama3Shape(ModelSpec sizes) {
    sizes.kvHeads = 8;
    sizes.headDim = 128;
    sizes.vocab = 128'256;
    sizes.trainedContext = 131'072;
    sizes.ropeTheta = 500'000;
    return sizes;
}

ModelSpec qwen3Shape(ModelSpec sizes, std::uint32_t context = 40'960, double ropeTheta = 1'000'000) {
    sizes.architecture = "qwen3";
    sizes.kvHeads = 8;
    sizes.headDim = 128;
    sizes.vocab = 151'936;
    sizes.trainedContext = context;
    sizes.ropeTheta = ropeTheta;
    sizes.qkNorm = true;
    return sizes;
}

} // namespace

ModelCard RecommendedModel::card() const {
    const bool isGguf = packing == Packing::GgufQ4KM;
    const WeightFormat stored({.spec = spec}, isGguf ? "q4_k_m" : "bf16");
    std::vector<Weight> weights;
    std::vector<std::string> names;
    for (const PlannedTensor& tensor : stored.tensors()) {
        const Weight& weight = weights.emplace_back(tensor.weight);
        names.push_back(tensorName(weight.id, isGguf ? TensorNaming::Gguf : TensorNaming::HuggingFace));
    }
    return cardOf(spec, format(), std::move(weights), std::move(names));
}

const std::vector<RecommendedModel>& recommendedModels() {
    static const std::vector<RecommendedModel> models{
        {.title = "SmolLM2 135M",
         .hubId = "HuggingFaceTB/SmolLM2-135M-Instruct",
         .merit = Core::trLater("Quick anywhere. Its mistakes are easy to trace."),
         .licence = "Apache 2.0",
         .packing = RecommendedModel::Packing::SafetensorsBf16,
         .bytes = 269'060'552,
         .spec = {.layers = 30,
                  .hidden = 576,
                  .ffn = 1536,
                  .heads = 9,
                  .kvHeads = 3,
                  .headDim = 64,
                  .vocab = 49'152,
                  .trainedContext = 8192,
                  .ropeTheta = 100'000,
                  .tiedEmbeddings = true},
         .isFeatured = true},
        {.title = "Qwen3 1.7B",
         .hubId = "unsloth/Qwen3-1.7B-GGUF:Q4_K_M",
         .merit = Core::trLater("Thinks before it answers, on a small laptop."),
         .licence = "Apache 2.0",
         .bytes = 1'107'409'472,
         .spec =
             qwen3Shape({.layers = 28, .hidden = 2048, .ffn = 6144, .heads = 16, .tiedEmbeddings = true})},
        {.title = "Llama 3.2 3B",
         .hubId = "bartowski/Llama-3.2-3B-Instruct-GGUF:Q4_K_M",
         .merit = Core::trLater("Light everyday chat, on the plain Llama block."),
         .licence = "Llama 3.2 Community License",
         .bytes = 2'019'377'696,
         .spec =
             llama3Shape({.layers = 28, .hidden = 3072, .ffn = 8192, .heads = 24, .tiedEmbeddings = true})},
        {.title = "Qwen3 4B Instruct",
         .hubId = "unsloth/Qwen3-4B-Instruct-2507-GGUF:Q4_K_M",
         .merit = Core::trLater("A strong all-rounder for its size. Answers at once."),
         .licence = "Apache 2.0",
         .bytes = 2'497'281'120,
         .spec = qwen3Shape({.layers = 36, .hidden = 2560, .ffn = 9728, .heads = 32, .tiedEmbeddings = true},
                            262'144, 5'000'000),
         .isFeatured = true},
        {.title = "Llama 3.1 8B",
         .hubId = "bartowski/Meta-Llama-3.1-8B-Instruct-GGUF:Q4_K_M",
         .merit = Core::trLater("A common subject of interpretability research."),
         .licence = "Llama 3.1 Community License",
         .bytes = 4'920'739'232,
         .spec = llama3Shape({.layers = 32, .hidden = 4096, .ffn = 14'336, .heads = 32}),
         .isFeatured = true},
        {.title = "Qwen3 8B",
         .hubId = "Qwen/Qwen3-8B-GGUF:Q4_K_M",
         .merit = Core::trLater("Thinks first: mathematics, code, many languages."),
         .licence = "Apache 2.0",
         .bytes = 5'027'783'488,
         .spec = qwen3Shape({.layers = 36, .hidden = 4096, .ffn = 12'288, .heads = 32})},
        {.title = "Qwen3 14B",
         .hubId = "Qwen/Qwen3-14B-GGUF:Q4_K_M",
         .merit = Core::trLater("The ablest here. Slow without a large GPU."),
         .licence = "Apache 2.0",
         .bytes = 9'001'752'960,
         .spec = qwen3Shape({.layers = 40, .hidden = 5120, .ffn = 17'408, .heads = 40})},
    };
    return models;
}

} // namespace lamella
