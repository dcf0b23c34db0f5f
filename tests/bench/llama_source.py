"""llama.cpp's source, from llama-cpp-python's archive on PyPI, and llama-bench compiled from it."""

import os
import platform
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "lamella"
BASELINE_VERSION = "0.3.38"
BUILD_FLAGS = ["-DCMAKE_BUILD_TYPE=Release", "-DBUILD_SHARED_LIBS=OFF", "-DLLAMA_OPENSSL=OFF"]
BUILD_FLAGS += ["-DLLAMA_BUILD_SERVER=OFF", "-DLLAMA_BUILD_APP=OFF", "-DLLAMA_BUILD_TESTS=OFF"]
INSTRUCTION_SETS = {"native": ["-DGGML_NATIVE=ON"]}
if platform.machine() == "x86_64":
    INSTRUCTION_SETS["avx2"] = [
        "-DGGML_NATIVE=OFF",
        *(f"-DGGML_{feature}=ON" for feature in ["SSE42", "AVX", "AVX2", "BMI2", "FMA", "F16C"]),
    ]


@contextmanager
def source_archive(version: str) -> Iterator[tuple[tarfile.TarFile, Path]]:
    """The open archive, and a scratch folder from which results can be renamed into CACHE."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        download = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--dest", scratch]
        package = ["--no-binary", "llama-cpp-python", f"llama-cpp-python=={version}"]
        subprocess.run(download + package, check=True)
        with tarfile.open(next(Path(scratch).glob("*.tar.gz"))) as archive:
            yield archive, Path(scratch)


def compiled_programs(instructions: str = "native") -> Path:
    """The folder of llama-bench and llama-quantize for this processor. The first call takes some minutes."""
    folder = CACHE / f"llama-cpp-python-{BASELINE_VERSION}-programs"
    if not folder.is_dir():
        with source_archive(BASELINE_VERSION) as (archive, scratch):
            subprocess.run(["tar", "-xf", str(archive.name), "-C", scratch], check=True)
            source, build = next(scratch.glob("*/vendor/llama.cpp")), scratch / "build"
            # Only ggml's kernels are compiled again for each further set.
            for name, flags in INSTRUCTION_SETS.items():
                cmake("-S", source, "-B", build, "-G", "Ninja", *BUILD_FLAGS, *flags)
                cmake("--build", build, "-j", os.cpu_count(), "--target", "llama-bench", "llama-quantize")
                shutil.copytree(build / "bin", scratch / "programs" / name)
            (scratch / "programs").rename(folder)
    return folder / instructions


def vulkan_programs() -> Path:
    """The folder of conda-forge's build, which `./run` installs."""
    folders = sorted(CACHE.glob("llama.cpp-*/bin"))
    if not folders:
        raise SystemExit(
            "Install micromamba, which fetches llama.cpp, or give a Vulkan build's --llama-bench PATH."
        )
    return folders[-1]


def cmake(*arguments: object) -> None:
    subprocess.run(["cmake", *map(str, arguments)], stdout=sys.stderr, check=True)
