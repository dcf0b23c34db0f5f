"""llama.cpp's logits at its default settings, through its C interface, as a file of raw float32 values.

It runs as a process of its own, because its OpenMP library and torch's cannot share one.
"""

import ctypes
import os
import sys
from collections.abc import Sequence
from ctypes import POINTER, c_bool, c_char_p, c_float, c_int32, c_void_p
from pathlib import Path
from typing import Any

from programs import output_of

# From 32 tokens on, conda-forge's build hands products to BLAS, and llama.cpp's own kernels never run.
PROCESSOR_AT_ONCE = 16


class Settings(ctypes.Structure):
    """Room for either of its settings structures. A context's starts with these counts."""

    _fields_ = [
        ("context", c_int32),
        ("batch", c_int32),
        ("at_once", c_int32),
        ("sequences", c_int32),
        ("rest", c_void_p * 64),
    ]


class Batch(ctypes.Structure):
    _fields_ = [
        ("count", c_int32),
        ("ids", POINTER(c_int32)),
        ("unused", c_void_p * 4),
        ("wanted", POINTER(c_bool)),
    ]


def write_logits(
    libraries: Path, model: Path, ids: Sequence[int], target: Path, at_once: int, vulkan_index: str = ""
) -> None:
    """Runs `at_once` tokens a pass, on the processor unless a Vulkan device is given."""
    environment = {
        "GGML_VK_VISIBLE_DEVICES": vulkan_index,
        "LD_LIBRARY_PATH": os.pathsep.join(filter(None, [str(libraries), os.getenv("LD_LIBRARY_PATH")])),
        # Its threads would otherwise spin while they wait for a busy core.
        "OMP_WAIT_POLICY": "PASSIVE",
    }
    library = libraries / "libllama.so.0"
    output_of(sys.executable, __file__, library, model, target, at_once, *ids, environment=environment)


def logits_of(library: str, model_file: str, ids: list[int], at_once: int) -> bytes:
    llama = ctypes.CDLL(library)

    def call(name: str, result: Any, *arguments: object) -> Any:
        function = getattr(llama, f"llama_{name}")
        function.restype = result
        return function(*arguments)

    def made(name: str, *arguments: object) -> c_void_p:
        if not (address := call(name, c_void_p, *arguments)):
            raise SystemExit(f"llama_{name} failed.")
        return c_void_p(address)

    call("backend_init", None)
    model = made(
        "model_load_from_file", c_char_p(os.fsencode(model_file)), call("model_default_params", Settings)
    )
    settings = call("context_default_params", Settings)
    settings.context = settings.batch = len(ids) + 64
    settings.at_once = at_once
    context = made("init_from_model", model, settings)
    call("set_n_threads", None, context, os.cpu_count(), os.cpu_count())
    batch = Batch(len(ids), (c_int32 * len(ids))(*ids), wanted=(c_bool * len(ids))(*[True] * len(ids)))
    if call("decode", c_int32, context, batch) != 0:
        raise SystemExit("llama_decode failed.")
    vocab = call("vocab_n_tokens", c_int32, made("model_get_vocab", model))
    logits = ctypes.string_at(made("get_logits", context), len(ids) * vocab * ctypes.sizeof(c_float))
    call("free", None, context)
    call("model_free", None, model)
    return logits


if __name__ == "__main__":
    library, model_file, target, at_once, *ids = sys.argv[1:]
    Path(target).write_bytes(logits_of(library, model_file, [int(id) for id in ids], int(at_once)))
