#include "llama/forward.h"

#include "base/error.h"
#include "base/wording.h"
#include "program/recorder.h"

#include <algorithm>

namespace lamella {
namespace {

/// The recorder, with one layer's weights and taps at hand.
struct Layer {
    Recorder& pass;
    const ModelSpec& spec;
    std::uint32_t index;

    TensorId tap(Tap tap, TensorId x) const { return pass.tap({tap, index}, x); }
    TensorId times(WeightRole matrix, TensorId x) const { return pass.multiply({matrix, index}, x); }
    TensorId times(WeightRole matrix, WeightRole bias, TensorId x) const {
        return spec.qkvBias ? pass.multiply({matrix, index}, x, WeightId{bias, index}) : times(matrix, x);
    }
    TensorId norm(WeightRole gain, TensorId x) const {
        return pass.rmsNorm(x, {gain, index}, spec.normEpsilon);
    }
};

TensorId attention(const Layer& layer, TensorId h) {
    const TensorId x = layer.tap(Tap::AttentionNorm, layer.norm(WeightRole::AttentionNorm, h));
    TensorId q = layer.tap(Tap::Query, layer.times(WeightRole::Query, WeightRole::QueryBias, x));
    TensorId k = layer.tap(Tap::Key, layer.times(WeightRole::Key, WeightRole::KeyBias, x));
    const TensorId v = layer.tap(Tap::Value, layer.times(WeightRole::Value, WeightRole::ValueBias, x));
    if (layer.spec.qkNorm) {
        q = layer.tap(Tap::NormedQuery, layer.norm(WeightRole::QueryNorm, q));
        k = layer.tap(Tap::NormedKey, layer.norm(WeightRole::KeyNorm, k));
    }
    q = layer.tap(Tap::RotatedQuery, layer.pass.rope(q));
    k = layer.tap(Tap::RotatedKey, layer.pass.rope(k));
    layer.pass.store(k, v, layer.index);
    const TensorId z =
        layer.tap(Tap::Mixed, layer.pass.attend(q, layer.index, layer.spec.windowOf(layer.index)));
    return layer.tap(Tap::AttentionOut, layer.times(WeightRole::AttentionOut, z));
}

TensorId feedForward(const Layer& layer, TensorId h) {
    const TensorId x = layer.tap(Tap::FeedForwardNorm, layer.norm(WeightRole::FeedForwardNorm, h));
    const TensorId gate = layer.tap(Tap::Gate, layer.times(WeightRole::Gate, x));
    const TensorId up = layer.tap(Tap::Up, layer.times(WeightRole::Up, x));
    const TensorId product = layer.tap(Tap::Activation, layer.pass.swiGlu(gate, up));
    return layer.tap(Tap::FeedForwardOut, layer.times(WeightRole::Down, product));
}

TensorId block(const Layer& layer, TensorId h) {
    h = layer.tap(Tap::ResidualIn, h);
    h = layer.tap(Tap::ResidualMid, layer.pass.add(h, attention(layer, h)));
    return layer.tap(Tap::ResidualOut, layer.pass.add(h, feedForward(layer, h)));
}

bool hasTap(const ModelSpec& spec, Tap tap) {
    return spec.qkNorm || (tap != Tap::NormedQuery && tap != Tap::NormedKey);
}

std::uint32_t lengthOf(Axis axis, const ModelSpec& spec, std::uint32_t position) {
    switch (axis) {
    case Axis::None:
        return 1;
    case Axis::Hidden:
        return spec.hidden;
    case Axis::Heads:
        return spec.heads;
    case Axis::KvHeads:
        return spec.kvHeads;
    case Axis::HeadDim:
        return spec.headDim;
    case Axis::Positions:
        return position + 1;
    case Axis::Ffn:
        return spec.ffn;
    case Axis::Vocab:
        break;
    }
    return spec.vocab;
}

void checkLayer(const ModelSpec& spec, std::uint32_t layer) {
    if (layer >= spec.layers) {
        throw Error(Core::tr("The model has no layer {}.", layer),
                    Core::tr("Choose one from 0 to {}.", spec.layers - 1));
    }
}

} // namespace

Program recordForward(const ModelSpec& spec, std::span<const Weight> weights, PassKind kind,
                      std::span<const Probe> probes, Range layers) {
    if (layers.begin != spec.layers) {
        checkLayer(spec, layers.begin);
    }
    for (const Probe& probe : probes) {
        checkLayer(spec, probe.at.layer);
        if (!hasTap(spec, probe.at.tap) || (!infoOf(probe.at.tap).inBlock && probe.at.layer != 0)) {
            throw Error(
                Core::tr("The model has no {} in layer {}.", infoOf(probe.at.tap).name, probe.at.layer));
        }
    }

    Recorder pass(kind, {spec.heads, spec.kvHeads, spec.headDim},
                  {rotaryFrequencies(spec), static_cast<float>(spec.ropeScaling.magnitude)}, weights, probes);
    const Layer ends{pass, spec, 0};
    TensorId h = layers.begin == 0 ? ends.tap(Tap::Embedding, pass.embed({WeightRole::Embedding}))
                                   : pass.supply(spec.hidden);
    for (std::uint32_t index = layers.begin; index < std::min(layers.end, spec.layers); ++index) {
        h = block({pass, spec, index}, h);
    }
    if (layers.end >= spec.layers) {
        const TensorId x = ends.tap(Tap::FinalNorm, ends.norm(WeightRole::FinalNorm, h));
        ends.tap(Tap::Logits, ends.times(spec.unembedding(), x));
    }
    return std::move(pass).finish();
}

TapShape shapeOf(Tap tap, const ModelSpec& spec, std::uint32_t position) {
    return {lengthOf(infoOf(tap).rows, spec, position), lengthOf(infoOf(tap).columns, spec, position)};
}

std::vector<Probe> captureAll(const ModelSpec& spec, Range layers) {
    checkLayer(spec, layers.begin);
    std::vector<Probe> probes;
    for (std::size_t index = 0; index < tapCount; ++index) {
        const auto tap = static_cast<Tap>(index);
        const Range where = infoOf(tap).inBlock ? layers : Range{0, 1};
        for (std::uint32_t layer = where.begin; hasTap(spec, tap) && layer < std::min(where.end, spec.layers);
             ++layer) {
            probes.push_back({.at = {tap, layer}});
        }
    }
    return probes;
}

} // namespace lamella
