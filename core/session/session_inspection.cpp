// Reading the values inside a Session's passes.
#include "base/arithmetic.h"
#include "base/shared_length.h"
#include "llama/forward.h"
#include "session/pass_runner.h"
#include "session/session.h"

#include <algorithm>
#include <bit>

namespace lamella {

Trace Session::inspect(Sequence& sequence, std::span<const TokenId> tokens, std::uint32_t position,
                       Range layers, const Progress& progress) {
    reach(sequence, tokens, {position, position + 1}, progress);
    PassRequest request{.recipe = {.probes = captureAll(model_->spec, layers)},
                        .limits = {.capturedPositions = roundUp(position + 1, cache().pageTokens)},
                        .stop = progress.stop};
    request.recipe.probes.insert(request.recipe.probes.end(), sequence.edits().begin(),
                                 sequence.edits().end());
    runner_->replay(request, sequence, tokens[position], position);
    return std::move(runner_->traces(request.recipe).front());
}

void Session::visitTaps(Sequence& sequence, std::span<const TokenId> tokens, std::span<const TapId> taps,
                        Range positions, const std::function<void(const Trace&)>& visit,
                        const Progress& progress) {
    positions.end = positions.end == Range{}.end ? tokens.size() : positions.end;
    if (positions.begin >= positions.end) {
        return;
    }
    reach(sequence, tokens, positions, progress);
    PassRequest request{.recipe = capturing(PassKind::Prefill, taps, sequence.edits(), {0, 1}),
                        .stop = progress.stop};
    std::uint64_t rowBytes = 1;
    for (const TapId tap : taps) {
        request.recipe.layers.end = std::max(request.recipe.layers.end, layerAfter(tap, model_->spec));
        const std::uint32_t room = roundUp(positions.end, cache().pageTokens);
        rowBytes += shapeOf(tap.tap, model_->spec, room - 1).size() * sizeof(float);
        if (infoOf(tap.tap).columns == Axis::Positions) {
            request.limits.capturedPositions = room;
        }
    }
    constexpr std::uint64_t mostBytes = 64U << 20U;
    request.limits.rows = std::clamp<std::uint64_t>(
        mostBytes / rowBytes, 1,
        std::min(runner_->prefillRows(), std::bit_ceil(positions.end - positions.begin)));

    const std::uint32_t held = sharedLength(sequence.tokens(), tokens);
    Sequence fork;
    for (std::uint32_t first = positions.begin; first < positions.end; first = fork.size()) {
        // Forking anew frees the last piece's pages, so that the cache is never held twice.
        if (first <= held) {
            fork = sequence;
            fork.rewind(first);
        }
        runner_->extend(request, {{nextOf(fork, tokens.first(positions.end), request.limits.rows)}});
        std::ranges::for_each(runner_->traces(request.recipe), visit);
        progress.report(fork.size() - positions.begin, positions.end - positions.begin);
    }
}

std::vector<float> Session::tapRows(const Sequence& sequence, TapId tap, Range positions,
                                    const Progress& progress) {
    Sequence fork = sequence;
    std::vector<float> values;
    visitTaps(
        fork, sequence.tokens(), {&tap, 1}, positions,
        [&](const Trace& trace) {
            const std::span<const float> row = trace.taps.at(tap).values;
            values.insert(values.end(), row.begin(), row.end());
        },
        progress);
    return values;
}

} // namespace lamella
