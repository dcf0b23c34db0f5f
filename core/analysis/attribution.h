#pragma once

#include "base/progress.h"
#include "session/model.h"
#include "session/trace.h"

#include <cstdint>
#include <vector>

namespace lamella {

/// How much each part of the residual stream adds to one token's logit, with the final RMSNorm's divisor held
/// fixed. The parts sum to the logit. It does not say what would happen without a part.
struct Attribution {
    /// A part's push is its dot product with this.
    std::vector<float> direction;
    float embedding = 0;
    /// For each layer; the attention's is the sum of its heads'.
    std::vector<float> attention;
    std::vector<float> feedForward;

    /// The sum so far: after the embedding, and then after each layer's attention and its FFN.
    std::vector<float> runningLogit() const;
};

/// What the final RMSNorm divides by.
double finalDivisor(const ModelSpec& spec, const Trace& trace);

/// Reads two rows of weights.
Attribution attribute(const Model& model, const Trace& trace, TokenId target);

/// What each head of a layer writes to the residual stream: its slice of W_O times its z.
struct HeadParts {
    std::vector<std::vector<float>> parts;
    std::vector<float> pushes;
};

/// Reads the layer's whole output projection.
HeadParts headPartsOf(const Model& model, const Trace& trace, const Attribution& attribution,
                      std::uint32_t layer, const Progress& progress = {});

struct HeadPush {
    std::uint32_t layer = 0;
    std::uint32_t head = 0;
    float push = 0;
};

/// The head that adds most to the logit. Reads every layer's output projection.
HeadPush mostTellingHead(const Model& model, const Trace& trace, const Attribution& attribution,
                         const Progress& progress = {});

} // namespace lamella
