#include "attribution.h"

#include "arithmetic_steps.h"
#include "statistics.h"

#include <limits>

namespace lamella {

std::vector<float> Attribution::runningLogit() const {
    std::vector<float> sums{embedding};
    for (std::size_t layer = 0; layer < attention.size(); ++layer) {
        sums.push_back(sums.back() + attention[layer]);
        sums.push_back(sums.back() + feedForward[layer]);
    }
    return sums;
}

double finalDivisor(const ModelSpec& spec, const Trace& trace) {
    return normDivisor(trace.at(Tap::ResidualOut, spec.layers - 1).values, spec.normEpsilon);
}

Attribution attribute(const Model& model, const Trace& trace, TokenId target) {
    const ModelSpec& spec = model.spec;
    const double divisor = finalDivisor(spec, trace);
    const std::vector<float> gain = model.readRow({WeightRole::FinalNorm});
    Attribution result{model.readRow({WeightRole::Unembedding}, target)};
    for (std::size_t index = 0; index < gain.size(); ++index) {
        result.direction[index] *= static_cast<float>(gain[index] / divisor);
    }
    const auto push = [&](Tap tap, std::uint32_t layer) {
        return static_cast<float>(dotProduct(result.direction, trace.at(tap, layer).values));
    };
    result.embedding = push(Tap::ResidualIn, 0);
    for (std::uint32_t layer = 0; layer < spec.layers; ++layer) {
        result.attention.push_back(push(Tap::AttentionOut, layer));
        result.feedForward.push_back(push(Tap::FeedForwardOut, layer));
    }
    return result;
}

HeadParts headPartsOf(const Model& model, const Trace& trace, const Attribution& attribution,
                      std::uint32_t layer, const Progress& progress) {
    const ModelSpec& spec = model.spec;
    const TensorView& mixed = trace.at(Tap::Mixed, layer);
    HeadParts result{std::vector(spec.heads, std::vector<float>(spec.hidden))};
    const Weight& matrix = model.weight({WeightRole::AttentionOut, layer});
    std::vector<float> weights(matrix.columns);
    const TensorView slices{weights, spec.heads, spec.headDim};
    for (std::uint32_t output = 0; output < spec.hidden; ++output) {
        progress.throwIfCancelled();
        decode(matrix.type, matrix.storedRow(output), weights);
        for (std::uint32_t head = 0; head < spec.heads; ++head) {
            result.parts[head][output] = quickDotProduct(slices.row(head), mixed.row(head));
        }
    }
    for (const std::vector<float>& part : result.parts) {
        result.pushes.push_back(static_cast<float>(dotProduct(attribution.direction, part)));
    }
    return result;
}

HeadPush mostTellingHead(const Model& model, const Trace& trace, const Attribution& attribution,
                         const Progress& progress) {
    HeadPush best{.push = -std::numeric_limits<float>::infinity()};
    for (std::uint32_t layer = 0; layer < model.spec.layers; ++layer) {
        const std::vector<float> pushes = headPartsOf(model, trace, attribution, layer, progress).pushes;
        for (std::uint32_t head = 0; head < model.spec.heads; ++head) {
            if (pushes[head] > best.push) {
                best = {layer, head, pushes[head]};
            }
        }
    }
    return best;
}

} // namespace lamella
