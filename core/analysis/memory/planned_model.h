#pragma once

#include "llama/model_spec.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace lamella {

struct Experts {
    std::uint32_t routed = 0;
    /// How many of the routed ones a token uses.
    std::uint32_t active = 0;
    std::uint32_t shared = 0;
    std::uint32_t ffn = 0;
    /// The leading layers that have a dense FFN.
    std::uint32_t denseLayers = 0;
    /// Experts are in the last of each so many layers.
    std::uint32_t period = 1;
    bool routerBias = false;

    bool inLayer(std::uint32_t layer) const { return layer >= denseLayers && (layer + 1) % period == 0; }
};

/// DeepSeek's attention, which caches one short vector for all heads. The spec's head size is that of Q and
/// K, and it has one KV head.
struct LatentAttention {
    /// 0 where Q is projected in one step.
    std::uint32_t queryRank = 0;
    std::uint32_t kvRank = 0;
    std::uint32_t ropeDim = 0;
    std::uint32_t valueDim = 0;

    std::uint32_t cachedValues() const { return kvRank + ropeDim; }
};

/// Llama 4's attention: a token sees only its own chunk, except in the last of each `period` layers.
struct ChunkedAttention {
    std::uint32_t tokens = 0;
    std::uint32_t period = 0;
};

/// Enough of a model to size it. Those with experts, a latent cache or chunks cannot be run.
struct PlannedModel {
    std::string name;
    ModelSpec spec;
    std::optional<Experts> experts;
    std::optional<LatentAttention> latent;
    std::optional<ChunkedAttention> chunks;
    /// The format that it is published in, in lower case; empty if nothing says.
    std::string format = "bf16";
    /// The type of each of its files' tensors, by layer. Empty if no file was read.
    std::map<WeightRole, std::vector<DType>> storedTypes;
    /// How many values share a scale in AWQ and GPTQ.
    std::uint32_t groupSize = 128;

    bool planningOnly() const { return experts || latent || chunks; }
    /// How many of a chat's last tokens the layer's attention reads, at most.
    std::uint32_t reachOf(std::uint32_t layer, std::uint32_t context) const;
    /// The width that a user means by "FFN": an expert's, where there are experts.
    std::uint32_t& ffnWidth() { return experts ? experts->ffn : spec.ffn; }
};

PlannedModel plannedModelOf(std::string name, const ModelSpec& spec, std::span<const Weight> weights,
                            std::string_view format);

/// Throws an Error for a shape that no model can have, or that is past Lamella's limits.
void validate(const PlannedModel& model);

/// One tensor, or the same one in each of several experts.
struct PlannedTensor {
    enum class Part : std::uint8_t { Plain, Router, RoutedExpert };

    Weight weight;
    std::uint32_t copies = 1;
    Part part = Part::Plain;

    bool inBlock() const;
};

/// Tied ones once, and all as F32. For a dense model, `weightsOf` in the same order.
std::vector<PlannedTensor> tensorsOf(const PlannedModel& model);

struct ParameterCounts {
    std::uint64_t total = 0;
    /// Without the experts that a token is not routed to.
    std::uint64_t active = 0;
};

ParameterCounts parameterCounts(const PlannedModel& model);

/// The KV head counts that `heads` query heads can share evenly, in rising order.
std::vector<std::uint32_t> kvHeadChoices(std::uint32_t heads);

} // namespace lamella
