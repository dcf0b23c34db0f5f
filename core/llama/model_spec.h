#pragma once

#include "program/weight.h"

#include <cstdint>
#include <string>
#include <vector>

namespace lamella {

struct RopeScaling {
    enum class Kind : std::uint8_t { None, Linear, Llama3, Yarn, Divisors };
    Kind kind = Kind::None;
    double factor = 1;
    double lowFrequencyFactor = 1;
    double highFrequencyFactor = 4;
    double originalContext = 0;
    /// YaRN blends the pairs that make between these numbers of turns in the original context.
    double betaFast = 32;
    double betaSlow = 1;
    bool truncate = true;
    /// Multiplies Q and K as they are turned. Readers set it to `yarnMagnitude(factor)` unless the file says.
    double magnitude = 1;
    /// One for each pair, as GGUF stores Llama 3's scaling.
    std::vector<float> divisors;
};

double yarnMagnitude(double factor, double strength = 1);

/// Everything about a model but its numbers.
struct ModelSpec {
    std::string architecture = "llama";
    std::uint32_t layers = 0;
    std::uint32_t hidden = 0;
    std::uint32_t ffn = 0;
    std::uint32_t heads = 0;
    std::uint32_t kvHeads = 0;
    std::uint32_t headDim = 0;
    std::uint32_t vocab = 0;
    std::uint32_t trainedContext = 0;
    double ropeTheta = 10000;
    RopeScaling ropeScaling;
    float normEpsilon = 1e-6F;
    bool tiedEmbeddings = false;
    bool qkvBias = false;
    bool qkNorm = false;
    /// How many positions a token attends to, itself included; 0 for all.
    std::uint32_t slidingWindow = 0;
    /// Which layers have the window; all of them when empty.
    std::vector<bool> windowedLayers;

    std::uint32_t windowOf(std::uint32_t layer) const {
        return layer >= windowedLayers.size() || windowedLayers[layer] ? slidingWindow : 0;
    }
    std::uint32_t headsPerKvHead() const { return heads / kvHeads; }
    WeightRole unembedding() const {
        return tiedEmbeddings ? WeightRole::Embedding : WeightRole::Unembedding;
    }
};

/// Throws an Error for a shape that no model can have, or that is past Lamella's limits.
void validate(const ModelSpec& spec);

/// The shapes of the model's weights, tied ones once, all stored as `type`.
std::vector<Weight> weightsOf(const ModelSpec& spec, DType type);

std::uint64_t parameterCount(const ModelSpec& spec);

/// Radians a position, for each pair `(i, i + headDim / 2)`.
std::vector<float> rotaryFrequencies(const ModelSpec& spec);

} // namespace lamella
