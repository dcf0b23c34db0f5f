#include "analysis/steering.h"

#include "analysis/statistics.h"

namespace lamella {
namespace {

/// The first position becomes the attention sink, whose residual is huge and says nothing of the text.
Tokens afterSink(const Tokenizer& tokenizer, std::string_view text) {
    Tokens tokens = tokenizer.encode(text);
    const auto leading = tokenizer.leadingToken();
    tokens.insert(tokens.begin(), leading ? *leading : tokenizer.encode("\n").at(0));
    return tokens;
}

/// Over the tokens from `first` on.
std::vector<float> meanResidual(Session& session, std::uint32_t layer, const Tokens& tokens,
                                std::uint32_t first, const Progress& progress) {
    const Range positions{first, static_cast<std::uint32_t>(tokens.size())};
    std::vector<float> mean(session.model().spec.hidden);
    const auto add = [&](const Trace& trace) {
        const std::span<const float> values = trace.at(Tap::ResidualOut, layer).values;
        for (std::size_t index = 0; index < mean.size(); ++index) {
            mean[index] += values[index] / static_cast<float>(positions.end - first);
        }
    };
    Sequence sequence;
    session.visitTaps(sequence, tokens, std::array{TapId{Tap::ResidualOut, layer}}, positions, add,
                      {.stop = progress.stop});
    return mean;
}

} // namespace

Probe steeringProbe(Session& session, const ModelEdit& edit, const Progress& progress) {
    const auto meanOf = [&](const std::string& text) {
        return meanResidual(session, edit.layer, afterSink(session.model().tokenizer, text), 1, progress);
    };
    std::vector<float> added = meanOf(edit.towards);
    const std::vector<float> away = meanOf(edit.awayFrom);
    for (std::size_t index = 0; index < added.size(); ++index) {
        added[index] = edit.factor * (added[index] - away[index]);
    }
    return {.kind = ProbeKind::Add, .at = {Tap::ResidualOut, edit.layer}, .values = std::move(added)};
}

SteeringReading readSteering(Session& session, const ModelEdit& edit, std::size_t count,
                             const Progress& progress) {
    const Tokens tokens = afterSink(session.model().tokenizer, steeringTrial);
    const Probe probe = steeringProbe(session, edit, progress);
    const auto last = static_cast<std::uint32_t>(tokens.size() - 1);
    SteeringReading reading{.added = probe.values,
                            .shareOfResidual =
                                lengthOf(probe.values) /
                                lengthOf(meanResidual(session, edit.layer, tokens, last, progress))};
    const auto take = [&](std::uint32_t side, std::span<const float> logits) {
        reading.likeliest.at(side) = likeliest(logits, count);
    };
    Sequence sequence;
    session.visitVariants(sequence, tokens, std::array{std::vector<Probe>(), std::vector{probe}}, take,
                          progress);
    return reading;
}

} // namespace lamella
