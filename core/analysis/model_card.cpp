#include "analysis/model_card.h"

#include "io/model_source.h"

#include <algorithm>
#include <map>
#include <utility>

namespace lamella {
namespace {

ModelPart modelPartOf(WeightRole role) {
    using enum WeightRole;
    switch (role) {
    case Embedding:
        return ModelPart::Embedding;
    case Query:
    case Key:
    case Value:
    case QueryBias:
    case KeyBias:
    case ValueBias:
    case AttentionOut:
        return ModelPart::Attention;
    case Gate:
    case Up:
    case Down:
        return ModelPart::FeedForward;
    case AttentionNorm:
    case QueryNorm:
    case KeyNorm:
    case FeedForwardNorm:
    case FinalNorm:
        return ModelPart::Norms;
    case Unembedding:
        break;
    }
    return ModelPart::Unembedding;
}

TensorShare withFractions(TensorShare share, const TensorShare& whole) {
    share.parameterFraction = static_cast<double>(share.parameters) / static_cast<double>(whole.parameters);
    share.byteFraction = static_cast<double>(share.bytes) / static_cast<double>(whole.bytes);
    return share;
}

} // namespace

ModelCard cardOf(ModelSpec spec, std::string format, std::vector<Weight> weights,
                 std::vector<std::string> names) {
    ModelCard card{std::move(spec), std::move(format), std::move(weights), std::move(names)};
    std::map<ModelPart, TensorShare> parts;
    std::map<DType, TensorShare> types;
    for (Weight& weight : card.weights) {
        weight.stored = {};
        for (TensorShare* share : {&card.whole, &parts[modelPartOf(weight.id.role)], &types[weight.type]}) {
            ++share->tensors;
            share->parameters += parametersOf(weight);
            share->bytes += weight.bytes();
        }
    }
    card.whole = withFractions(card.whole, card.whole);
    for (const auto& [part, share] : parts) {
        card.parts.push_back({part, withFractions(share, card.whole)});
    }
    for (const auto& [type, share] : types) {
        card.types.push_back({type, withFractions(share, card.whole)});
    }
    std::ranges::stable_sort(card.types, std::greater(),
                             [](const ModelCard::Type& type) { return type.share.bytes; });
    return card;
}

ModelCard readCard(const std::filesystem::path& path) {
    const auto source = ModelSource::open(path);
    const ModelSpec spec = source->shape().spec;
    Checkpoint checkpoint = source->checkpoint(spec);
    return cardOf(spec, std::move(checkpoint.format), std::move(checkpoint.weights),
                  std::move(checkpoint.names));
}

} // namespace lamella
