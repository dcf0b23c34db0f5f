"""transformers in float32 as the reference: traces, greedy text and ablations."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, PreTrainedModel
from transformers.models.llama.modeling_llama import apply_rotary_pos_emb

Trace = dict[str, torch.Tensor]


def load(folder: Path) -> PreTrainedModel:
    model = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32, attn_implementation="eager")
    return model.requires_grad_(False)


def chat_ids(folder: Path, messages: list[dict[str, str]]) -> list[int]:
    tokenizer = AutoTokenizer.from_pretrained(folder)
    return tokenizer.apply_chat_template(messages, add_generation_prompt=True, return_dict=False)


def logits(model: PreTrainedModel, ids: Sequence[int]) -> torch.Tensor:
    return model(torch.tensor([ids]), use_cache=False).logits[0]


def greedy(model: PreTrainedModel, ids: Sequence[int], limit: int) -> list[int]:
    """The continuation, with its end token if it reaches one."""
    prompt = torch.tensor([ids])
    output = model.generate(
        prompt, attention_mask=torch.ones_like(prompt), do_sample=False, max_new_tokens=limit
    )
    return output[0, len(ids) :].tolist()


@contextmanager
def ablated(model: PreTrainedModel, heads: Sequence[tuple[int, int]]) -> Iterator[None]:
    """Zeroes the output of each (layer, head) at every position."""
    width = model.model.layers[0].self_attn.head_dim
    with ExitStack() as hooks:
        for layer, head in heads:
            columns = torch.arange(head * width, (head + 1) * width)
            hooks.enter_context(
                model.model.layers[layer].self_attn.o_proj.register_forward_pre_hook(
                    lambda _, inputs, columns=columns: inputs[0].index_fill(-1, columns, 0)
                )
            )
        yield


def trace(model: PreTrainedModel, ids: Sequence[int], position: int) -> Trace:
    """Every tensor of a trace file, for the token at `position`."""
    body, width = model.model, model.model.layers[0].self_attn.head_dim
    seen: Trace = {}
    with ExitStack() as hooks:

        def watch(module: torch.nn.Module, before: str | None = None, after: str | None = None) -> None:
            def keep(_, inputs, output) -> None:
                if before:
                    seen[before] = inputs[0][0]
                if after:
                    seen[after] = output[0]

            hooks.enter_context(module.register_forward_hook(keep))

        watch(body.embed_tokens, after="hook_embed")
        watch(body.norm, after="ln_final.hook_out")
        for index, layer in enumerate(body.layers):
            block, attention, mlp = f"blocks.{index}.", layer.self_attn, layer.mlp
            watch(layer, after=block + "hook_resid_post")
            watch(layer.input_layernorm, block + "hook_resid_pre", block + "ln1.hook_out")
            watch(layer.post_attention_layernorm, block + "hook_resid_mid", block + "ln2.hook_out")
            watch(attention.q_proj, after=block + "attn.hook_q")
            watch(attention.k_proj, after=block + "attn.hook_k")
            watch(attention.v_proj, after=block + "attn.hook_v")
            if hasattr(attention, "q_norm"):
                watch(attention.q_norm, after=block + "attn.q_norm.hook_out")
                watch(attention.k_norm, after=block + "attn.k_norm.hook_out")
            watch(attention.o_proj, block + "attn.hook_z", block + "hook_attn_out")
            watch(mlp.gate_proj, after=block + "mlp.hook_pre")
            watch(mlp.up_proj, after=block + "mlp.hook_pre_linear")
            watch(mlp.down_proj, block + "mlp.hook_post", block + "hook_mlp_out")
        output = model(torch.tensor([ids]), output_attentions=True, use_cache=False)

    seen["logits"] = output.logits[0]
    seen = {
        name: rows.unflatten(1, (-1, width)) if ".attn.hook" in name else rows for name, rows in seen.items()
    }
    cos, sin = body.rotary_emb(seen["hook_embed"], torch.arange(len(ids))[None])
    tensors = {name: rows[position] for name, rows in seen.items()}
    for index, layer in enumerate(body.layers):
        name, attention = f"blocks.{index}.attn.hook_", layer.self_attn
        unturned = [seen.get(f"blocks.{index}.attn.{x}_norm.hook_out", seen[name + x]) for x in "qk"]
        queries, keys = apply_rotary_pos_emb(*unturned, cos[0], sin[0])
        visible_keys = keys[: position + 1].repeat_interleave(attention.num_key_value_groups, dim=1)
        scores = torch.einsum("hd,shd->hs", queries[position], visible_keys) * attention.scaling
        if window := getattr(attention, "sliding_window", getattr(model.config, "sliding_window", None)):
            scores[:, : max(position + 1 - window, 0)] = -torch.inf
        pattern = output.attentions[index][0, :, position, : position + 1]
        # transformers returns no scores, so these are worked out here and checked against its pattern.
        torch.testing.assert_close(scores.softmax(-1), pattern, atol=1e-4, rtol=0)
        tensors[name + "rot_q"], tensors[name + "rot_k"] = queries[position], keys[position]
        tensors[name + "attn_scores"], tensors[name + "pattern"] = scores, pattern
    return {name: tensor.contiguous().clone() for name, tensor in tensors.items()}
