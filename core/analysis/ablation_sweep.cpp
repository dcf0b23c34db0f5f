#include "analysis/ablation_sweep.h"

#include "analysis/edits.h"

#include <cmath>

namespace lamella {
namespace {

/// Of the last `layers` layers' ablations, each of which runs from its own layer up.
std::uint64_t workOfLastLayers(std::uint64_t layers, std::uint64_t length, const ModelSpec& spec) {
    return ablationsIn(0, spec).size() * length * layers * (layers + 1) / 2 / spec.layers;
}

} // namespace

std::vector<ModelEdit> ablationsIn(std::uint32_t layer, const ModelSpec& spec) {
    std::vector<ModelEdit> edits;
    edits.reserve(spec.heads + 2);
    for (std::uint32_t head = 0; head < spec.heads; ++head) {
        edits.push_back(headEdit(layer, head));
    }
    edits.push_back(feedForwardEdit(layer));
    edits.push_back(layerEdit(layer));
    return edits;
}

std::uint64_t ablationWork(std::uint64_t length, const ModelSpec& spec) {
    return workOfLastLayers(spec.layers, length, spec);
}

void sweepAblations(Session& session, Sequence sequence, const Tokens& tokens, TokenId target,
                    const std::function<void(const AblatedLayer&)>& visit, const Progress& progress) {
    const ModelSpec& spec = session.model().spec;
    const auto probabilities = [&](const std::vector<std::vector<Probe>>& variants) {
        std::vector<float> found(variants.size());
        const auto take = [&](std::uint32_t index, std::span<const float> logits) {
            found[index] = static_cast<float>(std::exp(logits[target] - logSumExp(logits)));
        };
        session.visitVariants(sequence, tokens, variants, take, {.stop = progress.stop});
        return found;
    };
    const float before = probabilities(std::vector<std::vector<Probe>>(1)).front();
    for (std::uint32_t layer = spec.layers; layer-- > 0;) {
        std::vector<std::vector<Probe>> variants;
        for (const ModelEdit& edit : ablationsIn(layer, spec)) {
            variants.push_back(probesOf(session, {edit}));
        }
        AblatedLayer result{layer, before, probabilities(variants)};
        for (float& change : result.changes) {
            change -= before;
        }
        progress.report(workOfLastLayers(spec.layers - layer, tokens.size(), spec),
                        ablationWork(tokens.size(), spec));
        visit(result);
    }
}

} // namespace lamella
