#include "analysis/memory/planned_model.h"

#include "base/error.h"
#include "base/letter_case.h"
#include "base/wording.h"

#include <algorithm>

namespace lamella {
namespace {

/// Replaces the dense model's tensors where experts or latent attention take their place.
class TensorLister {
public:
    explicit TensorLister(const PlannedModel& model) : model_(model), spec_(model.spec) {}

    std::vector<PlannedTensor> list() && {
        using enum WeightRole;
        const std::vector<Weight> dense = weightsOf(spec_, DType::F32);
        tensors_.reserve(dense.size());
        for (const Weight& weight : dense) {
            const WeightRole role = weight.id.role;
            if (model_.latent && (role == Query || role == Key || role == Value || role == AttentionOut)) {
                addLatent(weight.id, *model_.latent);
            } else if (model_.experts && model_.experts->inLayer(weight.id.layer) &&
                       (role == Gate || role == Up || role == Down)) {
                addExperts(weight, *model_.experts);
            } else {
                tensors_.push_back({weight});
            }
        }
        return std::move(tensors_);
    }

private:
    void matrix(WeightId id, std::uint32_t rows, std::uint32_t columns) {
        tensors_.push_back({{id, rows, columns}});
    }

    void vector(WeightId id, std::uint32_t columns) {
        tensors_.push_back({{id, 1, columns, DType::F32, true}});
    }

    void addLatent(WeightId id, const LatentAttention& latent) {
        if (id.role == WeightRole::Query && latent.queryRank == 0) {
            matrix(id, spec_.heads * spec_.headDim, spec_.hidden);
        } else if (id.role == WeightRole::Query) {
            matrix(id, latent.queryRank, spec_.hidden);
            vector({WeightRole::QueryNorm, id.layer}, latent.queryRank);
            matrix(id, spec_.heads * spec_.headDim, latent.queryRank);
        } else if (id.role == WeightRole::Key) {
            matrix(id, latent.cachedValues(), spec_.hidden);
            vector({WeightRole::KeyNorm, id.layer}, latent.kvRank);
            matrix(id, spec_.heads * (spec_.headDim - latent.ropeDim + latent.valueDim), latent.kvRank);
        } else if (id.role == WeightRole::AttentionOut) {
            matrix(id, spec_.hidden, spec_.heads * latent.valueDim);
        }
    }

    void addExperts(Weight weight, const Experts& experts) {
        if (weight.id.role == WeightRole::Gate) {
            tensors_.push_back({{weight.id, experts.routed, spec_.hidden}, 1, PlannedTensor::Part::Router});
            if (experts.routerBias) {
                vector(weight.id, experts.routed);
            }
        }
        (weight.id.role == WeightRole::Down ? weight.columns : weight.rows) = experts.ffn;
        tensors_.push_back({weight, experts.routed, PlannedTensor::Part::RoutedExpert});
        if (experts.shared != 0) {
            tensors_.push_back({weight, experts.shared});
        }
    }

    const PlannedModel& model_;
    const ModelSpec& spec_;
    std::vector<PlannedTensor> tensors_;
};

void requireBetween(std::string_view what, std::uint32_t value, std::uint32_t least, std::uint32_t most) {
    if (value < least || value > most) {
        throw Error(Core::tr("The {} is {}, but must be from {} to {}.", what, value, least, most));
    }
}

} // namespace

std::uint32_t PlannedModel::reachOf(std::uint32_t layer, std::uint32_t context) const {
    const std::uint32_t window = !chunks                             ? spec.windowOf(layer)
                                 : (layer + 1) % chunks->period == 0 ? 0
                                                                     : chunks->tokens;
    return window == 0 ? context : std::min(context, window);
}

PlannedModel plannedModelOf(std::string name, const ModelSpec& spec, std::span<const Weight> weights,
                            std::string_view format) {
    PlannedModel model{.name = std::move(name), .spec = spec, .format = lowerCase(format)};
    for (const Weight& weight : weights) {
        model.storedTypes[weight.id.role].push_back(weight.type);
    }
    return model;
}

void validate(const PlannedModel& model) {
    const ModelSpec& spec = model.spec;
    if (model.latent && spec.kvHeads != 1) {
        throw Error(Core::tr("{} caches one latent vector for all heads, so it has no KV heads to change.",
                             model.name));
    }
    validate(spec);
    requireBetween(Core::tr("trained context"), spec.trainedContext, 1, 1U << 24U);
    requireBetween(Core::tr("quantisation's group size"), model.groupSize, 1, UINT32_MAX);
    if (const auto& experts = model.experts) {
        requireBetween(Core::tr("number of experts"), experts->routed, 1, 1024);
        requireBetween(Core::tr("number of active experts"), experts->active, 1, experts->routed);
        requireBetween(Core::tr("number of shared experts"), experts->shared, 0, 64);
        requireBetween(Core::tr("experts' FFN width"), experts->ffn, 1, 1U << 17U);
        requireBetween(Core::tr("step between layers of experts"), experts->period, 1, 1024);
    }
    if (const auto& latent = model.latent) {
        requireBetween(Core::tr("rank of Q"), latent->queryRank, 0, 1U << 16U);
        requireBetween(Core::tr("rank of K and V"), latent->kvRank, 1, 1U << 16U);
        requireBetween(Core::tr("head size"), spec.headDim, latent->ropeDim, 512);
        requireBetween(Core::tr("size of a head's value"), latent->valueDim, 1, 512);
    }
    if (const auto& chunks = model.chunks) {
        requireBetween(Core::tr("attention's chunk"), chunks->tokens, 1, UINT32_MAX);
        requireBetween(Core::tr("step between layers that see every token"), chunks->period, 1, 1024);
    }
}

bool PlannedTensor::inBlock() const {
    using enum WeightRole;
    return weight.id.role != Embedding && weight.id.role != FinalNorm && weight.id.role != Unembedding;
}

std::vector<PlannedTensor> tensorsOf(const PlannedModel& model) {
    return TensorLister(model).list();
}

ParameterCounts parameterCounts(const PlannedModel& model) {
    ParameterCounts counts;
    const std::uint32_t activeExperts = model.experts ? model.experts->active : 0;
    for (const PlannedTensor& tensor : tensorsOf(model)) {
        const std::uint64_t values = std::uint64_t{tensor.weight.rows} * tensor.weight.columns;
        counts.total += values * tensor.copies;
        counts.active +=
            values * (tensor.part == PlannedTensor::Part::RoutedExpert ? activeExperts : tensor.copies);
    }
    return counts;
}

std::vector<std::uint32_t> kvHeadChoices(std::uint32_t heads) {
    std::vector<std::uint32_t> choices;
    for (std::uint32_t count = 1; count <= heads; ++count) {
        if (heads % count == 0) {
            choices.push_back(count);
        }
    }
    return choices;
}

} // namespace lamella
