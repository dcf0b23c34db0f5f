#pragma once

#include "analysis/memory/weight_format.h"
#include "program/tap.h"

#include <vector>

namespace lamella {

inline constexpr std::uint32_t maxGpus = 256;

/// By tensor, each GPU has some of the heads and of the FFN in every layer. By layer, it has whole layers.
enum class GpuSplit : std::uint8_t { Tensor, Layer };

/// What one GPU holds of a model.
struct ModelShard {
    /// The whole model's depth, with this GPU's heads and widths.
    PlannedModel model;
    Range layers;
    std::uint64_t weightBytes = 0;
    /// What every decode step reads: all but the routed experts, and one row of the embedding.
    std::uint64_t alwaysReadBytes = 0;
    std::uint64_t routedBytes = 0;
};

/// The numbers of GPUs that the model can be split among, in rising order.
std::vector<std::uint32_t> gpuChoices(const PlannedModel& model, GpuSplit split);

/// One for each GPU. Throws an Error for a number that is not among `gpuChoices`.
std::vector<ModelShard> shardsOf(const PlannedModel& model, const WeightFormat& format, std::uint32_t gpus,
                                 GpuSplit split);

} // namespace lamella
