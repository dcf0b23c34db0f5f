#include "program/tap.h"

#include "base/wording.h"

#include <fmt/core.h>

#include <array>

namespace lamella {

const TapInfo& infoOf(Tap tap) {
    using enum Axis;
    static constexpr std::array<TapInfo, tapCount> table{{
        {"hook_embed", Core::trLater("Embedding"), None, Hidden, false},
        {"hook_resid_pre", Core::trLater("Residual stream"), None, Hidden, true},
        {"ln1.hook_out", Core::trLater("RMSNorm before attention"), None, Hidden, true},
        {"attn.hook_q", Core::trLater("Queries"), Heads, HeadDim, true},
        {"attn.hook_k", Core::trLater("Keys"), KvHeads, HeadDim, true},
        {"attn.hook_v", Core::trLater("Values"), KvHeads, HeadDim, true},
        {"attn.q_norm.hook_out", Core::trLater("Queries after their norm"), Heads, HeadDim, true},
        {"attn.k_norm.hook_out", Core::trLater("Keys after their norm"), KvHeads, HeadDim, true},
        {"attn.hook_rot_q", Core::trLater("Queries after RoPE"), Heads, HeadDim, true},
        {"attn.hook_rot_k", Core::trLater("Keys after RoPE"), KvHeads, HeadDim, true},
        {"attn.hook_attn_scores", Core::trLater("Attention scores"), Heads, Positions, true},
        {"attn.hook_pattern", Core::trLater("Attention weights"), Heads, Positions, true},
        {"attn.hook_z", Core::trLater("Heads' outputs"), Heads, HeadDim, true},
        {"hook_attn_out", Core::trLater("Output projection"), None, Hidden, true},
        {"hook_resid_mid", Core::trLater("Residual after attention"), None, Hidden, true},
        {"ln2.hook_out", Core::trLater("RMSNorm before the FFN"), None, Hidden, true},
        {"mlp.hook_pre", Core::trLater("Gate"), None, Ffn, true},
        {"mlp.hook_pre_linear", Core::trLater("Up"), None, Ffn, true},
        {"mlp.hook_post", Core::trLater("Gated product"), None, Ffn, true},
        {"hook_mlp_out", Core::trLater("Down projection"), None, Hidden, true},
        {"hook_resid_post", Core::trLater("Residual after the FFN"), None, Hidden, true},
        {"ln_final.hook_out", Core::trLater("Final RMSNorm"), None, Hidden, false},
        {"logits", Core::trLater("Logits"), None, Vocab, false},
    }};
    return table.at(static_cast<std::size_t>(tap));
}

std::string nameOf(TapId id) {
    const TapInfo& info = infoOf(id.tap);
    return info.inBlock ? fmt::format("blocks.{}.{}", id.layer, info.name) : std::string(info.name);
}

} // namespace lamella
