"""llama.cpp's logits on the processor, at its default settings, through its C interface.

It runs as a process of its own, because its OpenMP library and torch's cannot share one.
"""

import ctypes
import os
import sys
from ctypes import POINTER, c_bool, c_char_p, c_float, c_int32, c_void_p

import numpy as np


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


def main(library: str, model_file: str, vocab: int, ids: list[int]) -> np.ndarray:
    # Its threads would otherwise spin while they wait for a busy core.
    os.environ["OMP_WAIT_POLICY"] = "PASSIVE"
    llama = ctypes.CDLL(library)

    def call(name, result, *arguments):
        function = getattr(llama, f"llama_{name}")
        function.restype = result
        return function(*arguments)

    call("backend_init", None)
    path = c_char_p(model_file.encode())
    model = c_void_p(call("model_load_from_file", c_void_p, path, call("model_default_params", Settings)))
    settings = call("context_default_params", Settings)
    settings.context = settings.batch = len(ids) + 64
    # From 32 tokens on, conda-forge's build hands products to BLAS, and llama.cpp's own kernels never run.
    settings.at_once = 16
    context = c_void_p(call("init_from_model", c_void_p, model, settings))
    call("set_n_threads", None, context, os.cpu_count(), os.cpu_count())
    batch = Batch(len(ids), (c_int32 * len(ids))(*ids), wanted=(c_bool * len(ids))(*[True] * len(ids)))
    assert call("decode", c_int32, context, batch) == 0
    return np.ctypeslib.as_array(call("get_logits", POINTER(c_float), context), (len(ids), vocab))


if __name__ == "__main__":
    library, model_file, vocab, ids, target = sys.argv[1:]
    np.save(target, main(library, model_file, int(vocab), [int(id) for id in ids.split(",")]))
