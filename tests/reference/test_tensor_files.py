"""One tensor as .npy or CSV, read back by numpy."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from safetensors.numpy import load_file


@pytest.mark.parametrize("name", ["logits", "blocks.2.attn.hook_pattern", "blocks.0.attn.hook_k"])
def test_a_tensor_file_holds_the_traces_values(cli: Callable[..., Any], tmp_path: Path, name: str) -> None:
    trace = ("trace", "sample", "--prompt", "Sort: pear, fig")
    cli(*trace, "--out", tmp_path / "all.safetensors")
    expected = load_file(tmp_path / "all.safetensors")[name]

    assert cli(*trace, "--tensor", name, "--out", tmp_path / "one.npy")["tensors"] == [name]
    np.testing.assert_array_equal(np.load(tmp_path / "one.npy"), expected, strict=True)

    cli(*trace, "--tensor", name, "--out", tmp_path / "one.CSV")
    read = np.loadtxt(tmp_path / "one.CSV", delimiter=",", dtype=np.float32)
    np.testing.assert_array_equal(read, expected, strict=True)
