#include "attribution.h"

#include "arithmetic_steps.h"
#include "edit_factors.h"
#include "statistics.h"

#include <algorithm>

namespace lamella {
namespace {

std::pair<std::uint32_t, Tap> orderOf(TapId at) {
    return {at.layer, at.tap};
}

std::vector<Probe> streamEditsAt(std::span<const Probe> edits, std::uint32_t position) {
    std::vector<Probe> own;
    for (const Probe& edit : edits) {
        const Tap tap = edit.at.tap;
        if (edit.kind != ProbeKind::Capture && edit.positions.contains(position) &&
            (isOnStream(tap) || tap == Tap::AttentionOut || tap == Tap::FeedForwardOut)) {
            own.push_back(edit);
        }
    }
    std::ranges::stable_sort(own, {}, [](const Probe& edit) { return orderOf(edit.at); });
    return own;
}

/// Scales `direction` by those of `edits` that a vector passes on its way from `from` to the last residual.
std::vector<float> throughEdits(std::vector<float> direction, TapId from, std::span<const Probe> edits) {
    for (const Probe& edit : edits) {
        if (edit.at == from || (isOnStream(edit.at.tap) && orderOf(edit.at) > orderOf(from))) {
            for (float& value :
                 edit.unit ? std::span(direction).subspan(*edit.unit, 1) : std::span(direction)) {
                value *= keptBy(edit);
            }
        }
    }
    return direction;
}

std::vector<float> directionOf(const Model& model, const LogitGoal& goal, double divisor) {
    const std::vector<float> gain = model.readRow({WeightRole::FinalNorm});
    std::vector<float> direction = model.readRow({WeightRole::Unembedding}, goal.target);
    if (goal.against) {
        std::ranges::transform(direction, model.readRow({WeightRole::Unembedding}, *goal.against),
                               direction.begin(), std::minus<>());
    }
    for (std::size_t index = 0; index < gain.size(); ++index) {
        direction[index] *= static_cast<float>(gain[index] / divisor);
    }
    return direction;
}

} // namespace

std::vector<float> Attribution::directionInto(TapId at) const {
    return throughEdits(direction, at, edits);
}

std::vector<float> Attribution::runningLogit() const {
    std::vector<float> sums{embedding};
    for (std::size_t layer = 0; layer < attention.size(); ++layer) {
        sums.push_back(sums.back() + attention[layer]);
        sums.push_back(sums.back() + feedForward[layer] + added[layer]);
    }
    return sums;
}

double finalDivisor(const ModelSpec& spec, const Trace& trace) {
    return normDivisor(trace.at(Tap::ResidualOut, spec.layers - 1).values, spec.normEpsilon);
}

Attribution attribute(const Model& model, const Trace& trace, const LogitGoal& goal,
                      std::span<const Probe> edits) {
    const ModelSpec& spec = model.spec;
    Attribution result{.direction = directionOf(model, goal, finalDivisor(spec, trace)),
                       .edits = streamEditsAt(edits, trace.position),
                       .added = std::vector<float>(spec.layers)};
    // A captured tap is past its own edits, so what they put in has to be taken out of its push.
    std::map<TapId, double> addedAt;
    for (std::size_t index = 0; index < result.edits.size(); ++index) {
        if (const Probe& edit = result.edits[index]; !edit.values.empty()) {
            const std::vector<float> direction =
                throughEdits(result.direction, edit.at, std::span(result.edits).subspan(index + 1));
            const double push = dotProduct(
                std::span(direction).subspan(edit.unit.value_or(0), edit.values.size()), edit.values);
            addedAt[edit.at] += push;
            result.added[edit.at.layer] += static_cast<float>(push);
        }
    }
    const auto push = [&](TapId at) {
        const auto later = std::ranges::upper_bound(result.edits, orderOf(at), {},
                                                    [](const Probe& edit) { return orderOf(edit.at); });
        const std::vector<float> direction = throughEdits(result.direction, at, {later, result.edits.end()});
        return static_cast<float>(dotProduct(direction, trace.at(at.tap, at.layer).values) - addedAt[at]);
    };
    result.embedding = push({Tap::Embedding});
    for (std::uint32_t layer = 0; layer < spec.layers; ++layer) {
        result.attention.push_back(push({Tap::AttentionOut, layer}));
        result.feedForward.push_back(push({Tap::FeedForwardOut, layer}));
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
    const std::vector<float> direction = attribution.directionInto({Tap::AttentionOut, layer});
    for (const std::vector<float>& part : result.parts) {
        result.pushes.push_back(static_cast<float>(dotProduct(direction, part)));
    }
    return result;
}

} // namespace lamella
