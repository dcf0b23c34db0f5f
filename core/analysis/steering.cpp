#include "analysis/steering.h"

#include <algorithm>
#include <functional>

namespace lamella {
namespace {

std::vector<float> meanResidual(Session& session, std::uint32_t layer, const std::string& text,
                                const Progress& progress) {
    const Tokenizer& tokenizer = session.model().tokenizer;
    // The first position becomes the attention sink, whose residual is huge and says nothing of the text.
    const auto leading = tokenizer.leadingToken();
    Tokens tokens = leading ? Tokens{*leading} : tokenizer.encode("\n");
    const auto first = static_cast<std::uint32_t>(tokens.size());
    const Tokens own = tokenizer.encode(text);
    tokens.insert(tokens.end(), own.begin(), own.end());

    const Progress quiet{.stop = progress.stop};
    Sequence sequence;
    session.prefill(sequence, tokens, quiet);
    const std::vector<float> rows =
        session.tapRows(sequence, {Tap::ResidualOut, layer}, {first, sequence.size()}, quiet);
    std::vector<float> mean(session.model().spec.hidden);
    for (std::size_t index = 0; index < rows.size(); ++index) {
        mean[index % mean.size()] += rows[index] / static_cast<float>(own.size());
    }
    return mean;
}

} // namespace

std::vector<float> steeringDirection(Session& session, std::uint32_t layer, const std::string& towards,
                                     const std::string& awayFrom, const Progress& progress) {
    std::vector<float> direction = meanResidual(session, layer, towards, progress);
    std::ranges::transform(direction, meanResidual(session, layer, awayFrom, progress), direction.begin(),
                           std::minus());
    return direction;
}

} // namespace lamella
