"""GGUF files made by llama.cpp's own converter, and their weights as the gguf package decodes them."""

import importlib.util
import json
import logging
from collections.abc import Callable
from pathlib import Path

import gguf
import numpy as np
import torch
from transformers import PreTrainedModel


class Converter:
    """convert_hf_to_gguf.py, in this process, so that torch is imported only once."""

    def __init__(self, script: Path) -> None:
        spec = importlib.util.spec_from_file_location(script.stem, script)
        self.module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(self.module)
        logging.getLogger("hf-to-gguf").setLevel(logging.ERROR)

    def convert(
        self,
        folder: Path,
        file_type: str = "ALL_F32",
        *,
        target: Path | None = None,
        pre: str | None = "gpt-2",
        window: int | None = None,
        shard_tensors: int = 0,
    ) -> Path:
        """Returns the file, or the last shard. The converter finds `pre` only for a published tokenizer."""
        target = target or folder / "converted.gguf"
        architecture = json.loads((folder / "config.json").read_text())["architectures"][0]
        model = self.module.ModelBase.from_model_architecture(architecture)(
            folder, gguf.LlamaFileType[file_type], target, split_max_tensors=shard_tensors
        )
        if pre:
            model.get_vocab_base_pre = lambda _: pre
        if window:
            model.gguf_writer.add_sliding_window(window)
        model.write()
        return max(target.parent.glob(f"{target.stem}*.gguf"))


def replace_matrices(
    source: Path, target: Path, kind: gguf.GGMLQuantizationType, make: Callable[[int, int], np.ndarray]
) -> Path:
    """A copy in which each matrix is the bytes that `make(rows, columns)` gives."""
    reader = gguf.GGUFReader(source)
    writer = gguf.GGUFWriter(target, reader.fields["general.architecture"].contents())
    for name, field in reader.fields.items():
        if not name.startswith(("GGUF.", "general.")):
            writer.add_key_value(name, field.contents(), *field.types)
    for tensor in reader.tensors:
        if tensor.data.ndim == 1:
            writer.add_tensor(tensor.name, tensor.data)
        else:
            writer.add_tensor(tensor.name, make(*tensor.data.shape), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return target


def load_decoded_weights(model: PreTrainedModel, file: Path) -> None:
    """Overwrites a Llama's weights with those of the file."""
    stored = {tensor.name: tensor for tensor in gguf.GGUFReader(file).tensors}
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, model.config.num_hidden_layers)
    for name, weight in model.named_parameters():
        tensor = stored.pop(names.get_name(name, try_suffixes=(".weight",)))
        values = torch.tensor(gguf.dequantize(tensor.data, tensor.tensor_type))
        if "q_proj" in name or "k_proj" in name:
            values = values.unflatten(0, (-1, model.config.head_dim // 2, 2)).transpose(1, 2).flatten(0, 2)
        weight.copy_(values)
    assert not stored
