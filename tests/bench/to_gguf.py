"""A Hugging Face Llama folder as a GGUF file with the same weights, for llama-bench."""

import json
from pathlib import Path

import gguf
import torch
from safetensors.torch import load_file
from transformers import LlamaConfig


def read_weights(folder: Path) -> dict[str, torch.Tensor]:
    index = folder / "model.safetensors.index.json"
    files = json.loads(index.read_text())["weight_map"].values() if index.exists() else ["model.safetensors"]
    return {name: tensor for file in sorted(set(files)) for name, tensor in load_file(folder / file).items()}


def add_placeholder_vocabulary(writer: gguf.GGUFWriter, size: int) -> None:
    kinds = gguf.TokenType
    tokens = {"<unk>": kinds.UNKNOWN, "<s>": kinds.CONTROL, "</s>": kinds.CONTROL}
    tokens |= {f"<0x{byte:02X}>": kinds.BYTE for byte in range(256)}
    tokens |= {f"t{number}": kinds.NORMAL for number in range(len(tokens), size)}
    writer.add_tokenizer_model("llama")
    writer.add_token_list(list(tokens))
    writer.add_token_types(list(tokens.values()))
    writer.add_token_scores([0.0] * size)


def convert(folder: Path, target: Path, weights: dict[str, torch.Tensor] | None = None) -> None:
    """Leaves out the real tokenizer and any RoPE scaling: a benchmark feeds random ids and reads no text."""
    config = LlamaConfig.from_pretrained(folder).to_dict()
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_key_length(config["head_dim"])
    writer.add_value_length(config["head_dim"])
    writer.add_rope_dimension_count(config["head_dim"])
    writer.add_rope_freq_base(config["rope_parameters"]["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_vocab_size(config["vocab_size"])
    add_placeholder_vocabulary(writer, config["vocab_size"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in (weights or read_weights(folder)).items():
        if name.endswith("rotary_emb.inv_freq"):
            continue
        if "q_proj" in name or "k_proj" in name:  # GGUF keeps the two halves of a rotated pair side by side.
            tensor = tensor.unflatten(0, (-1, 2, config["head_dim"] // 2)).transpose(1, 2).flatten(0, 2)
        renamed = names.get_name(name, try_suffixes=(".weight", ".bias"))
        if renamed is None:
            raise SystemExit(f"{folder} has a tensor that no GGUF Llama has: {name}")
        if tensor.ndim == 1:
            writer.add_tensor(renamed, tensor.float().numpy())
        elif tensor.dtype == torch.bfloat16:
            writer.add_tensor(
                renamed, tensor.view(torch.int16).numpy(), raw_dtype=gguf.GGMLQuantizationType.BF16
            )
        else:
            writer.add_tensor(renamed, tensor.numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
