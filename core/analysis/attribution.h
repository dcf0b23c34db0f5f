#pragma once

#include "base/progress.h"
#include "program/probe.h"
#include "session/model.h"
#include "session/trace.h"

#include <cstdint>
#include <optional>
#include <vector>

namespace lamella {

/// What is explained: a token's logit, or how far that lies above another's.
struct LogitGoal {
    TokenId target = 0;
    std::optional<TokenId> against;

    float valueIn(std::span<const float> logits) const {
        return logits[target] - (against ? logits[*against] : 0);
    }
    bool operator==(const LogitGoal&) const = default;
};

/// How much each part of the residual stream adds to a goal, with the final RMSNorm's divisor held
/// fixed. The parts sum to the logit. It does not say what would happen without a part.
struct Attribution {
    /// The last residual's push is its dot product with this.
    std::vector<float> direction;
    /// Those that act on the stream, or on a branch's output, at this position; in the order that they run.
    std::vector<Probe> edits;
    float embedding = 0;
    /// For each layer; the attention's is the sum of its heads'.
    std::vector<float> attention;
    std::vector<float> feedForward;
    /// For each layer, of the vectors that those edits put in.
    std::vector<float> added;

    /// `direction`, for what is written at a tap: scaled by the edits there and after it.
    std::vector<float> directionInto(TapId at) const;
    /// The sum so far: after the embedding, and then after each layer's attention and its end.
    std::vector<float> runningLogit() const;
};

/// What the final RMSNorm divides by.
double finalDivisor(const ModelSpec& spec, const Trace& trace);

/// Reads two or three rows of weights. `edits` are those that the trace ran with.
Attribution attribute(const Model& model, const Trace& trace, const LogitGoal& goal,
                      std::span<const Probe> edits = {});

/// What each head of a layer writes to the residual stream: its slice of W_O times its z.
struct HeadParts {
    std::vector<std::vector<float>> parts;
    std::vector<float> pushes;
};

/// Reads the layer's whole output projection.
HeadParts headPartsOf(const Model& model, const Trace& trace, const Attribution& attribution,
                      std::uint32_t layer, const Progress& progress = {});

} // namespace lamella
