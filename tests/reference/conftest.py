"""Fixtures for comparing lamella-cli with independent implementations."""

import json
import os
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

import pytest

ROOT = Path(__file__).resolve().parents[2]
pytest.register_assert_rewrite("comparison")


def missing(reason: str) -> NoReturn:
    """Something from outside the checkout is absent: that skips a test, but fails it in CI."""
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def cli_program() -> Path:
    program = Path(os.environ.get("LAMELLA_CLI", ROOT / "build/bin/lamella-cli")).absolute()
    assert program.is_file(), f"{program} does not exist. Build it, or set LAMELLA_CLI."
    return program


@pytest.fixture(scope="session")
def cli(cli_program: Path) -> Callable[..., Any]:
    """cli("tokenize", folder, "--prompt", "Hi") runs that command with --json and returns its object."""

    def run(*arguments: object) -> Any:
        result = subprocess.run(
            [cli_program, *map(str, arguments), "--json"], capture_output=True, check=False
        )
        assert result.returncode == 0, result.stderr.decode(errors="replace")
        return json.loads(result.stdout)

    return run


@pytest.fixture(scope="session", params=["cpu", "vulkan"])
def device(request: pytest.FixtureRequest) -> str:
    return request.param


@pytest.fixture(scope="session")
def sample() -> Path:
    return ROOT / "resources/sample"


def hub_folder(repository: str) -> Path:
    """Fetched by huggingface_hub."""
    from huggingface_hub import constants, hf_hub_download

    # Its HTTP library overflows on a timeout of over 24 days, which is how some systems say "no limit".
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, 24 * 60 * 60)
    names = ["config.json", "generation_config.json", "tokenizer.json", "tokenizer_config.json"]
    try:
        paths = [hf_hub_download(repository, name) for name in [*names, "model.safetensors"]]
    except OSError as error:
        missing(f"{repository} is not in the cache and could not be downloaded: {error}")
    return Path(paths[0]).parent


@pytest.fixture(scope="session")
def smollm2() -> Path:
    return hub_folder("HuggingFaceTB/SmolLM2-135M-Instruct")


@pytest.fixture(scope="session")
def smollm2_base() -> Path:
    return hub_folder("HuggingFaceTB/SmolLM2-135M")


@pytest.fixture(scope="session")
def shared() -> Path:
    """Test data made by others, beside the checkout."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        missing(f"{folder} does not exist.")
    return folder


@pytest.fixture(scope="session")
def llama_cpp_files() -> Path:
    import vocabularies

    try:
        return vocabularies.llama_cpp_files()
    except subprocess.CalledProcessError as error:
        missing(f"llama-cpp-python's source archive could not be downloaded: {error}")


@pytest.fixture(scope="session")
def llama2_vocabulary(shared: Path) -> Any:
    import vocabularies

    return vocabularies.GgufVocabulary.read(shared / "data/vocab/ggml-vocab-llama-spm.gguf")


@pytest.fixture(scope="session")
def converter(llama_cpp_files: Path) -> Any:
    import gguf_files

    return gguf_files.Converter(llama_cpp_files / "convert_hf_to_gguf.py")


@pytest.fixture(scope="session")
def llama_quantize(llama_cpp: Path) -> Path:
    return llama_cpp / "bin/llama-quantize"


@pytest.fixture(scope="session")
def llama_cpp() -> Path:
    """The folder of conda-forge's build."""
    from llama_source import CACHE

    folders = sorted(program.parents[1] for program in CACHE.glob("llama.cpp-*/bin/llama-quantize"))
    if not folders:
        missing("llama.cpp is not installed. With micromamba on the PATH, `./run test --full` installs it.")
    return folders[-1]
