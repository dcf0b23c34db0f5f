#include "program/tap.h"

#include <fmt/core.h>

#include <array>

namespace lamella {

const TapInfo& infoOf(Tap tap) {
    using enum Axis;
    static constexpr std::array<TapInfo, tapCount> table{{
        {"hook_embed", "Embedding", None, Hidden, false},
        {"hook_resid_pre", "Residual stream", None, Hidden, true},
        {"ln1.hook_out", "RMSNorm before attention", None, Hidden, true},
        {"attn.hook_q", "Queries", Heads, HeadDim, true},
        {"attn.hook_k", "Keys", KvHeads, HeadDim, true},
        {"attn.hook_v", "Values", KvHeads, HeadDim, true},
        {"attn.q_norm.hook_out", "Queries after their norm", Heads, HeadDim, true},
        {"attn.k_norm.hook_out", "Keys after their norm", KvHeads, HeadDim, true},
        {"attn.hook_rot_q", "Queries after RoPE", Heads, HeadDim, true},
        {"attn.hook_rot_k", "Keys after RoPE", KvHeads, HeadDim, true},
        {"attn.hook_attn_scores", "Attention scores", Heads, Positions, true},
        {"attn.hook_pattern", "Attention weights", Heads, Positions, true},
        {"attn.hook_z", "Heads' outputs", Heads, HeadDim, true},
        {"hook_attn_out", "Output projection", None, Hidden, true},
        {"hook_resid_mid", "Residual after attention", None, Hidden, true},
        {"ln2.hook_out", "RMSNorm before the FFN", None, Hidden, true},
        {"mlp.hook_pre", "Gate", None, Ffn, true},
        {"mlp.hook_pre_linear", "Up", None, Ffn, true},
        {"mlp.hook_post", "Gated product", None, Ffn, true},
        {"hook_mlp_out", "Down projection", None, Hidden, true},
        {"hook_resid_post", "Residual after the FFN", None, Hidden, true},
        {"ln_final.hook_out", "Final RMSNorm", None, Hidden, false},
        {"logits", "Logits", None, Vocab, false},
    }};
    return table.at(static_cast<std::size_t>(tap));
}

std::string nameOf(TapId id) {
    const TapInfo& info = infoOf(id.tap);
    return info.inBlock ? fmt::format("blocks.{}.{}", id.layer, info.name) : std::string(info.name);
}

} // namespace lamella
