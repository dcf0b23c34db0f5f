#include "llama/model_spec.h"

#include "base/error.h"
#include "base/wording.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace lamella {
namespace {

/// How much of its own speed a pair keeps: all if it turns often within the original context, none if it
/// hardly turns.
double keptShare(const ModelSpec& spec, std::size_t pair, double frequency) {
    const RopeScaling& scaling = spec.ropeScaling;
    const double turnsForEachRadian = scaling.originalContext / (2 * std::numbers::pi);
    if (scaling.kind == RopeScaling::Kind::Llama3) {
        return (turnsForEachRadian * frequency - scaling.lowFrequencyFactor) /
               (scaling.highFrequencyFactor - scaling.lowFrequencyFactor);
    }
    if (scaling.kind == RopeScaling::Kind::Yarn) {
        const auto pairMaking = [&](double turns) {
            return spec.headDim / 2.0 * std::log(turnsForEachRadian / turns) / std::log(spec.ropeTheta);
        };
        const double fast = pairMaking(scaling.betaFast);
        const double slow = pairMaking(scaling.betaSlow);
        const double first = std::max(scaling.truncate ? std::floor(fast) : fast, 0.0);
        const double last = std::min(scaling.truncate ? std::ceil(slow) : slow, spec.headDim - 1.0);
        return 1 - (static_cast<double>(pair) - first) / (last == first ? 0.001 : last - first);
    }
    return 0;
}

double scaledFrequency(const ModelSpec& spec, std::size_t pair, double frequency) {
    if (spec.ropeScaling.kind == RopeScaling::Kind::Divisors) {
        return frequency / spec.ropeScaling.divisors.at(pair);
    }
    const double kept = std::clamp(keptShare(spec, pair, frequency), 0.0, 1.0);
    return frequency * (kept + (1 - kept) / spec.ropeScaling.factor);
}

} // namespace

double yarnMagnitude(double factor, double strength) {
    return 1 + 0.1 * strength * std::log(std::max(factor, 1.0));
}

void validate(const ModelSpec& spec) {
    const auto within = [](std::string_view what, std::uint32_t value, std::uint32_t limit) {
        if (value == 0 || value > limit) {
            throw Error(Core::tr("The {} is {}, but must be from 1 to {}.", what, value, limit));
        }
    };
    within(Core::tr("number of layers"), spec.layers, 1024);
    within(Core::tr("hidden width"), spec.hidden, 1U << 16U);
    // Wider, and a product would pass the 65,535 turns after which lavapipe silently ends a loop.
    within(Core::tr("FFN width"), spec.ffn, 1U << 17U);
    within(Core::tr("number of query heads"), spec.heads, 1024);
    within(Core::tr("number of KV heads"), spec.kvHeads, spec.heads);
    within(Core::tr("head size"), spec.headDim, 512);
    within(Core::tr("vocabulary"), spec.vocab, 1U << 21U);
    if (spec.heads % spec.kvHeads != 0) {
        throw Error(
            Core::tr("{} query heads cannot be shared equally among {} KV heads.", spec.heads, spec.kvHeads),
            Core::tr("The KV heads must divide the query heads."));
    }
    if (spec.headDim % 2 != 0) {
        throw Error(Core::tr("The head size is {}, but RoPE turns pairs, so it must be even.", spec.headDim));
    }
}

std::vector<Weight> weightsOf(const ModelSpec& spec, DType type) {
    using enum WeightRole;
    const std::uint32_t queries = spec.heads * spec.headDim;
    const std::uint32_t keys = spec.kvHeads * spec.headDim;
    std::vector<Weight> weights;
    const auto matrix = [&](WeightId id, std::uint32_t rows, std::uint32_t columns) {
        weights.push_back({id, rows, columns, type});
    };
    const auto vector = [&](WeightId id, std::uint32_t columns) {
        // Quantised files keep their gains and biases in float32.
        weights.push_back({id, 1, columns, isQuantised(type) ? DType::F32 : type, true});
    };

    matrix({Embedding}, spec.vocab, spec.hidden);
    for (std::uint32_t layer = 0; layer < spec.layers; ++layer) {
        vector({AttentionNorm, layer}, spec.hidden);
        matrix({Query, layer}, queries, spec.hidden);
        matrix({Key, layer}, keys, spec.hidden);
        matrix({Value, layer}, keys, spec.hidden);
        if (spec.qkvBias) {
            vector({QueryBias, layer}, queries);
            vector({KeyBias, layer}, keys);
            vector({ValueBias, layer}, keys);
        }
        if (spec.qkNorm) {
            vector({QueryNorm, layer}, spec.headDim);
            vector({KeyNorm, layer}, spec.headDim);
        }
        matrix({AttentionOut, layer}, spec.hidden, queries);
        vector({FeedForwardNorm, layer}, spec.hidden);
        matrix({Gate, layer}, spec.ffn, spec.hidden);
        matrix({Up, layer}, spec.ffn, spec.hidden);
        matrix({Down, layer}, spec.hidden, spec.ffn);
    }
    vector({FinalNorm}, spec.hidden);
    if (!spec.tiedEmbeddings) {
        matrix({Unembedding}, spec.vocab, spec.hidden);
    }
    return weights;
}

std::uint64_t parameterCount(const ModelSpec& spec) {
    std::uint64_t count = 0;
    for (const Weight& weight : weightsOf(spec, DType::F32)) {
        count += std::uint64_t{weight.rows} * weight.columns;
    }
    return count;
}

std::vector<float> rotaryFrequencies(const ModelSpec& spec) {
    std::vector<float> frequencies(spec.headDim / 2);
    for (std::size_t pair = 0; pair < frequencies.size(); ++pair) {
        // Rounded where transformers rounds: at a far position, one bit of a frequency is a visible angle.
        const float exponent = static_cast<float>(2 * pair) / static_cast<float>(spec.headDim);
        const float frequency = 1.0F / std::pow(static_cast<float>(spec.ropeTheta), exponent);
        frequencies[pair] = static_cast<float>(scaledFrequency(spec, pair, frequency));
    }
    return frequencies;
}

} // namespace lamella
