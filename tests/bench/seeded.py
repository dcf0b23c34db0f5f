"""Models of any family and shape with random weights from a seed."""

import shutil
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, PreTrainedConfig

SAMPLE = Path(__file__).resolve().parents[2] / "resources/sample"
# Attention scores then have a deviation of about 4, so a wrong position or head changes the result.
QUERY_GAIN = 4.0


def write_model(folder: Path, config: PreTrainedConfig, dtype: torch.dtype, shard_size: str = "50GB") -> Path:
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    with torch.device("meta"):
        model = AutoModelForCausalLM.from_config(config).type(dtype)
    model.to_empty(device=device).requires_grad_(False).tie_weights()
    generator = torch.Generator(device).manual_seed(0)
    for name, weight in model.named_parameters():
        gain = QUERY_GAIN if "q_proj" in name or "q_norm" in name else 1.0
        if name.endswith("bias"):
            weight.normal_(std=gain / 2, generator=generator)
        elif weight.ndim == 1:
            weight.uniform_(0.5 * gain, 1.5 * gain, generator=generator)
        else:
            weight.normal_(std=gain / weight.shape[1] ** 0.5, generator=generator)
    model.save_pretrained(folder, max_shard_size=shard_size)
    shutil.copy(SAMPLE / "tokenizer.json", folder)
    return folder
