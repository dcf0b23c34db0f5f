#include "analysis/memory/gguf_mix.h"

#include <array>

namespace lamella {
namespace {

constexpr std::array allGgufMixes{GgufMix{"q8_0", DType::Q8_0},
                                  GgufMix{"q6_k", DType::Q6_K},
                                  GgufMix{"q5_1", DType::Q5_1},
                                  GgufMix{"q5_k_m", DType::Q5_K, GgufMix::Size::Medium},
                                  GgufMix{"q5_k_s", DType::Q5_K, GgufMix::Size::Small},
                                  GgufMix{"q5_0", DType::Q5_0},
                                  GgufMix{"q4_1", DType::Q4_1},
                                  GgufMix{"q4_k_m", DType::Q4_K, GgufMix::Size::Medium},
                                  GgufMix{"q4_k_s", DType::Q4_K, GgufMix::Size::Small},
                                  GgufMix{"iq4_nl", DType::IQ4_NL},
                                  GgufMix{"q4_0", DType::Q4_0},
                                  GgufMix{"iq4_xs", DType::IQ4_XS},
                                  GgufMix{"q3_k_l", DType::Q3_K, GgufMix::Size::Large},
                                  GgufMix{"q3_k_m", DType::Q3_K, GgufMix::Size::Medium},
                                  GgufMix{"q3_k_s", DType::Q3_K, GgufMix::Size::Small},
                                  GgufMix{"q2_k", DType::Q2_K}};

/// The matrices of one layer that a mix may widen.
struct WidenedTypes {
    DType value;
    DType attentionOut;
    DType down;
};

WidenedTypes widenedTypes(const GgufMix& mix, std::uint32_t layer, const ModelSpec& spec) {
    using enum DType;
    const DType base = mix.base;
    const std::uint32_t eighth = spec.layers / 8;
    const bool wideGroups = spec.headsPerKvHead() >= 4;
    if (base == Q2_K) {
        return {wideGroups ? Q4_K : Q3_K, Q3_K, Q3_K};
    }
    if (base == IQ4_NL || base == IQ4_XS) {
        return {wideGroups ? Q5_K : base, base, layer < eighth ? Q5_K : base};
    }
    if (mix.size == GgufMix::Size::Large) {
        return {Q5_K, Q5_K, Q5_K};
    }
    if (mix.size == GgufMix::Size::Medium && base == Q3_K) {
        return {layer < 2 ? Q5_K : Q4_K, Q4_K, layer < spec.layers / 16 ? Q5_K : Q4_K};
    }
    if (mix.size == GgufMix::Size::Medium) {
        // The first and last eighths of the layers, and every third one between them.
        const bool inMiddle = layer >= eighth && layer < 7 * spec.layers / 8;
        const DType type = inMiddle && (layer - eighth) % 3 != 2 ? base : Q6_K;
        return {type, base, type};
    }
    if (base == Q4_K) {
        return {layer < 4 ? Q5_K : base, base, layer < eighth ? Q5_K : base};
    }
    return {base, base, base};
}

DType wantedMixType(const GgufMix& mix, const Weight& weight, const PlannedModel& model) {
    using enum DType;
    const ModelSpec& spec = model.spec;
    const WeightRole role = weight.id.role;
    if (role == spec.unembedding()) {
        return mix.base == Q8_0 || weight.columns % formatOf(mix.base).blockValues != 0 ? Q8_0 : Q6_K;
    }
    const WidenedTypes widened = widenedTypes(mix, weight.id.layer, spec);
    const bool likeMixtral = model.experts && model.experts->routed == 8;
    if (likeMixtral && (role == WeightRole::Key || role == WeightRole::Value)) {
        return Q8_0;
    }
    if (role == WeightRole::Value) {
        const bool like70B = spec.layers == 80 && spec.kvHeads != spec.heads;
        return like70B && (widened.value == Q3_K || widened.value == Q4_K) ? Q5_K : widened.value;
    }
    if (role == WeightRole::AttentionOut && likeMixtral) {
        const bool under5Bits = formatOf(mix.base).codeBits < 5 && mix.base != Q4_0 && mix.base != Q4_1;
        return under5Bits && mix.size != GgufMix::Size::Large ? Q5_K : mix.base;
    }
    return role == WeightRole::AttentionOut ? widened.attentionOut
           : role == WeightRole::Down       ? widened.down
                                            : mix.base;
}

/// For rows that are not whole blocks of 256.
DType shortBlockType(DType type) {
    using enum DType;
    switch (type) {
    case Q2_K:
    case Q3_K:
    case IQ4_XS:
        return IQ4_NL;
    case Q4_K:
        return Q5_0;
    case Q5_K:
        return Q5_1;
    case Q6_K:
        return Q8_0;
    default:
        return type;
    }
}

} // namespace

DType GgufMix::typeOf(const PlannedTensor& tensor, const PlannedModel& model) const {
    const Weight& weight = tensor.weight;
    if (weight.isVector || tensor.part == PlannedTensor::Part::Router) {
        return DType::F32;
    }
    const DType wanted = wantedMixType(*this, weight, model);
    for (const DType type : {wanted, shortBlockType(wanted)}) {
        if (weight.columns % formatOf(type).blockValues == 0) {
            return type;
        }
    }
    return DType::F16;
}

std::span<const GgufMix> ggufMixes() {
    return allGgufMixes;
}

} // namespace lamella
