#include "attribution_parts.h"

#include "base/parallel.h"
#include "edit_factors.h"
#include "host_kernels.h"
#include "statistics.h"

#include <cmath>
#include <map>
#include <mutex>

namespace lamella {
namespace {

/// The direction among a matrix's inputs that `direction` is among its outputs.
std::vector<float> pulledBack(const Weight& matrix, std::span<const float> direction,
                              const Progress& progress) {
    constexpr std::size_t weightsWorthAThread = 1U << 20U;
    std::mutex mutex;
    // By first row, so that they are added in the same order each time.
    std::map<std::size_t, std::vector<float>> parts;
    inParallel(matrix.rows, ceilDiv(weightsWorthAThread, matrix.columns),
               [&](std::size_t begin, std::size_t end) {
                   std::vector<float> sum(matrix.columns);
                   std::vector<float> row(matrix.columns);
                   for (std::size_t output = begin; output < end; ++output) {
                       progress.throwIfCancelled();
                       decode(matrix.type, matrix.storedRow(output), row);
                       addScaled(sum, row, direction[output]);
                   }
                   const std::scoped_lock lock(mutex);
                   parts[begin] = std::move(sum);
               });
    std::vector<float> total(matrix.columns);
    for (const auto& part : parts) {
        addScaled(total, part.second, 1);
    }
    return total;
}

std::vector<float> pushesFromValues(std::span<const float> values, std::span<const Probe> edits,
                                    const Trace& trace, const HeadPushes& heads, std::uint32_t layer,
                                    std::uint32_t head) {
    const std::size_t size = trace.at(Tap::Mixed, layer).columns;
    const std::span<const float> direction = std::span(heads.directions[layer]).subspan(head * size, size);
    const std::span<const float> weights = trace.at(Tap::Pattern, layer).row(head);
    const float kept = keptBy(edits, {Tap::Mixed, layer}, trace.position, head);
    std::vector<float> pushes(weights.size());
    for (std::size_t source = 0; source < pushes.size(); ++source) {
        pushes[source] =
            kept * weights[source] * quickDotProduct(direction, values.subspan(source * size, size));
    }
    return pushes;
}

} // namespace

HeadPushes headPushesOf(const Model& model, const Trace& trace, const Attribution& attribution,
                        const Progress& progress) {
    const ModelSpec& spec = model.spec;
    HeadPushes result{spec.heads};
    for (std::uint32_t layer = 0; layer < spec.layers; ++layer) {
        const TensorView directions{result.directions.emplace_back(pulledBack(
                                        model.weight({WeightRole::AttentionOut, layer}),
                                        attribution.directionInto({Tap::AttentionOut, layer}), progress)),
                                    spec.heads, spec.headDim};
        for (std::uint32_t head = 0; head < spec.heads; ++head) {
            result.pushes.push_back(
                static_cast<float>(dotProduct(directions.row(head), trace.at(Tap::Mixed, layer).row(head))));
        }
        progress.report(layer + 1, spec.layers);
    }
    return result;
}

AttributionSum sumOf(const Trace& trace, const LogitGoal& goal, const Attribution& attribution,
                     const HeadPushes& heads) {
    AttributionSum sum{.embedding = attribution.embedding,
                       .heads = sumOf(heads.pushes),
                       .feedForward = sumOf(attribution.feedForward),
                       .added = sumOf(attribution.added),
                       .total = goal.valueIn(trace.at(Tap::Logits).values)};
    sum.rounding = sum.total - sum.embedding - sum.heads - sum.feedForward - sum.added;
    return sum;
}

std::vector<float> neuronPushesOf(const Model& model, const Trace& trace, const Attribution& attribution,
                                  std::uint32_t layer, const Progress& progress) {
    std::vector<float> pushes = pulledBack(model.weight({WeightRole::Down, layer}),
                                           attribution.directionInto({Tap::FeedForwardOut, layer}), progress);
    std::ranges::transform(pushes, trace.at(Tap::Activation, layer).values, pushes.begin(),
                           std::multiplies<>());
    return pushes;
}

std::vector<float> valuesUpTo(Session& session, const Sequence& sequence, const Trace& trace,
                              std::uint32_t layer, std::uint32_t kvHead) {
    std::vector<float> values = session.cacheRows(sequence, layer, kvHead, true, {0, trace.position});
    const std::span<const float> own = trace.at(Tap::Value, layer).row(kvHead);
    values.insert(values.end(), own.begin(), own.end());
    return values;
}

std::vector<float> sourcePushesOf(Session& session, const Sequence& sequence, const Trace& trace,
                                  const HeadPushes& heads, std::uint32_t layer, std::uint32_t head) {
    const std::uint32_t kvHead = head / session.model().spec.headsPerKvHead();
    return pushesFromValues(valuesUpTo(session, sequence, trace, layer, kvHead), sequence.edits(), trace,
                            heads, layer, head);
}

SourceTotals sourceTotalsOf(Session& session, const Sequence& sequence, const Trace& trace,
                            const HeadPushes& heads, const Progress& progress) {
    const ModelSpec& spec = session.model().spec;
    const std::size_t length = trace.position + 1;
    SourceTotals totals{std::vector<float>(length), std::vector<std::uint32_t>(length)};
    std::vector<float> most(length);
    std::vector<float> values;
    for (std::uint32_t layer = 0; layer < spec.layers; ++layer) {
        for (std::uint32_t head = 0; head < spec.heads; ++head) {
            progress.throwIfCancelled();
            if (head % spec.headsPerKvHead() == 0) {
                values = valuesUpTo(session, sequence, trace, layer, head / spec.headsPerKvHead());
            }
            const std::vector<float> pushes =
                pushesFromValues(values, sequence.edits(), trace, heads, layer, head);
            for (std::size_t source = 0; source < length; ++source) {
                totals.pushes[source] += pushes[source];
                if (std::abs(pushes[source]) > most[source]) {
                    most[source] = std::abs(pushes[source]);
                    totals.carriers[source] = layer * spec.heads + head;
                }
            }
        }
        progress.report(layer + 1, spec.layers);
    }
    return totals;
}

} // namespace lamella
