#include "analysis/drift.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace lamella {
namespace {

constexpr double driftOfRounding = 1e-5;

/// The logits of padding, which only one model may have, are left out.
double relativeDifference(std::span<const float> first, std::span<const float> second) {
    double gap = 0;
    double length = 0;
    for (std::size_t index = 0; index < std::min(first.size(), second.size()); ++index) {
        const double value = first[index];
        gap += (value - second[index]) * (value - second[index]);
        length += value * value;
    }
    return gap == 0 ? 0 : std::sqrt(gap / length);
}

auto forwardOrderOf(const Drift::Step& step) {
    return std::tuple(step.at.tap > Tap::ResidualOut, step.at.layer, step.at.tap);
}

} // namespace

std::optional<double> Drift::differenceAt(TapId at) const {
    const auto found = std::ranges::lower_bound(steps, forwardOrderOf({at}), {}, forwardOrderOf);
    return found != steps.end() && found->at == at ? std::optional(found->difference) : std::nullopt;
}

bool haveSameShapes(const ModelSpec& first, const ModelSpec& second) {
    const auto shapeOf = [](const ModelSpec& spec) {
        return std::tie(spec.layers, spec.hidden, spec.ffn, spec.heads, spec.kvHeads, spec.headDim);
    };
    return shapeOf(first) == shapeOf(second);
}

Drift driftBetween(const Trace& first, const Trace& second) {
    Drift drift{.position = first.position};
    for (const auto& [at, tensor] : first.taps) {
        // A block's input is the last one's output, and a masked score is infinite.
        if (const auto other = second.taps.find(at);
            other != second.taps.end() && at.tap != Tap::ResidualIn && at.tap != Tap::Scores) {
            drift.steps.push_back({at, relativeDifference(tensor.values, other->second.values)});
        }
    }
    std::ranges::sort(drift.steps, {}, forwardOrderOf);
    double stream = 0;
    double largestGrowth = driftOfRounding;
    for (const Drift::Step& step : drift.steps) {
        if (!drift.first && !(step.difference <= driftOfRounding)) {
            drift.first = step;
        }
        const bool isSum = step.at.tap == Tap::ResidualMid || step.at.tap == Tap::ResidualOut;
        if (isSum && step.difference - stream > largestGrowth) {
            largestGrowth = step.difference - stream;
            drift.steepest = {step.at.layer, step.at.tap == Tap::ResidualOut, stream, step.difference};
        }
        if (isSum || step.at.tap == Tap::Embedding) {
            stream = step.difference;
        }
    }
    return drift;
}

std::optional<Drift> driftAt(ModelPair& pair, std::span<const TokenId> tokens, std::uint32_t position,
                             const Progress& progress) {
    if (!haveSameShapes(pair.model(Side::First).spec, pair.model(Side::Second).spec)) {
        return std::nullopt;
    }
    BySide<Trace> traces;
    // After a comparison in turn, the second is the one that is loaded.
    for (const Side side : {Side::Second, Side::First}) {
        const ModelPair::Loaded loaded = pair.use(side, progress);
        traces[side] = loaded.session.inspect(loaded.sequence, tokens, position, {}, progress);
    }
    return driftBetween(traces.first, traces.second);
}

CsvTable tableOf(const Drift& drift) {
    CsvTable table({"position", "layer", "operation", "tensor", "relative_difference"});
    for (const Drift::Step& step : drift.steps) {
        const TapInfo& info = infoOf(step.at.tap);
        table.add({drift.position, info.inBlock ? CsvCell(step.at.layer) : CsvCell(), info.caption,
                   nameOf(step.at), step.difference});
    }
    return table;
}

} // namespace lamella
