#include "lens.h"

namespace lamella {

std::optional<std::uint32_t> LensColumn::settledAt(std::size_t followed) const {
    std::optional<std::uint32_t> first;
    for (std::uint32_t layer = layers.size(); layer > 0 && layers[layer - 1].followed[followed].rank == 1;
         --layer) {
        first = layer - 1;
    }
    return first;
}

LensColumn lensOf(Session& session, const Trace& trace, std::span<const TokenId> followed, std::size_t count,
                  const Progress& progress) {
    std::vector<float> residuals;
    for (std::uint32_t layer = 0; layer < session.model().spec.layers; ++layer) {
        const std::span<const float> output = trace.at(Tap::ResidualOut, layer).values;
        residuals.insert(residuals.end(), output.begin(), output.end());
    }
    LensColumn column{trace.position};
    session.unembed(residuals,
                    [&](std::uint32_t, std::span<const float> logits) {
                        column.layers.push_back(lensReadingOf(logits, followed, count));
                    },
                    {.stop = progress.stop});
    // The last layer's reading is the prediction, and must not differ from it by another kernel's rounding.
    if (trace.taps.contains({Tap::Logits})) {
        column.layers.back() = lensReadingOf(trace.at(Tap::Logits).values, followed, count);
    }
    return column;
}

void visitLens(Session& session, Sequence& sequence, std::span<const TokenId> tokens, Range positions,
               std::span<const TokenId> followed, std::size_t count,
               const std::function<void(const LensColumn&)>& visit, const Progress& progress) {
    std::vector<TapId> outputs;
    outputs.reserve(session.model().spec.layers);
    for (std::uint32_t layer = 0; layer < session.model().spec.layers; ++layer) {
        outputs.push_back({Tap::ResidualOut, layer});
    }
    session.visitTaps(sequence, tokens, outputs, positions,
                      [&](const Trace& trace) {
                          visit(lensOf(session, trace, followed, count, progress));
                          progress.report(trace.position + 1 - positions.begin,
                                          positions.end - positions.begin);
                      },
                      {.stop = progress.stop});
}

} // namespace lamella
