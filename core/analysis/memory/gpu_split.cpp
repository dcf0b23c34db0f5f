#include "analysis/memory/gpu_split.h"

#include "base/arithmetic.h"
#include "base/error.h"
#include "base/wording.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace lamella {
namespace {

/// Every GPU needs a KV head for its query heads, so past one each they are copied.
PlannedModel tensorSlice(PlannedModel model, std::uint32_t gpus) {
    ModelSpec& spec = model.spec;
    spec.heads /= gpus;
    spec.kvHeads = ceilDiv(spec.kvHeads, gpus);
    spec.ffn = ceilDiv(spec.ffn, gpus);
    spec.vocab = ceilDiv(spec.vocab, gpus);
    if (model.experts) {
        model.experts->ffn = ceilDiv(model.experts->ffn, gpus);
    }
    return model;
}

ModelShard shardWith(const PlannedModel& model, Range layers, std::span<const PlannedTensor> tensors,
                     const WeightFormat& format) {
    ModelShard shard{model, layers};
    const bool isLast = layers.end == model.spec.layers;
    for (const PlannedTensor& tensor : tensors) {
        const WeightId id = tensor.weight.id;
        const bool embeds = id.role == WeightRole::Embedding && layers.begin == 0;
        const bool ends = isLast && (id.role == WeightRole::FinalNorm || id.role == model.spec.unembedding());
        if (tensor.inBlock() ? id.layer < layers.begin || id.layer >= layers.end : !embeds && !ends) {
            continue;
        }
        const std::uint64_t bytes = format.bytesOf(tensor) * tensor.copies;
        shard.weightBytes += bytes;
        (tensor.part == PlannedTensor::Part::RoutedExpert ? shard.routedBytes : shard.alwaysReadBytes) +=
            embeds && !ends ? tensor.weight.rowBytes() : bytes;
    }
    return shard;
}

} // namespace

std::vector<std::uint32_t> gpuChoices(const PlannedModel& model, GpuSplit split) {
    const ModelSpec& spec = model.spec;
    std::vector<std::uint32_t> choices;
    for (std::uint32_t gpus = 1; gpus <= maxGpus; ++gpus) {
        const bool even = spec.heads % gpus == 0 && (spec.kvHeads % gpus == 0 || gpus % spec.kvHeads == 0);
        if (split == GpuSplit::Layer ? gpus <= spec.layers : even) {
            choices.push_back(gpus);
        }
    }
    return choices;
}

std::vector<ModelShard> shardsOf(const PlannedModel& model, const WeightFormat& format, std::uint32_t gpus,
                                 GpuSplit split) {
    const std::uint32_t layers = model.spec.layers;
    if (const auto choices = gpuChoices(model, split); !std::ranges::binary_search(choices, gpus)) {
        if (split == GpuSplit::Layer) {
            throw Error(Core::tr("{} layers cannot be shared among {} GPUs.", layers, gpus),
                        Core::tr("Use from 1 to {}.", choices.back()));
        }
        throw Error(Core::tr("{} query heads and {} KV heads cannot be shared equally among {} GPUs.",
                             model.spec.heads, model.spec.kvHeads, gpus),
                    Core::tr("Use one of {}, or split by layer.", fmt::join(choices, ", ")));
    }
    std::vector<ModelShard> shards;
    if (split == GpuSplit::Layer || gpus == 1) {
        for (std::uint32_t gpu = 0; gpu < gpus; ++gpu) {
            const Range own{ceilDiv(gpu * layers, gpus), ceilDiv((gpu + 1) * layers, gpus)};
            shards.push_back(shardWith(model, own, format.tensors(), format));
        }
        return shards;
    }
    const PlannedModel slice = tensorSlice(model, gpus);
    std::vector<PlannedTensor> tensors = tensorsOf(slice);
    for (std::size_t index = 0; index < tensors.size(); ++index) {
        tensors[index].weight.type = format.tensors().at(index).weight.type;
    }
    shards.assign(gpus, shardWith(slice, {0, layers}, tensors, format));
    return shards;
}

} // namespace lamella
