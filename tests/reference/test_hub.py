"""lamella-cli and huggingface_hub read each other's cache."""

from pathlib import Path

from huggingface_hub import hf_hub_download, scan_cache_dir

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"


def test_a_pulled_model_is_one_that_huggingface_hub_reads(cli, smollm2, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    folder = Path(cli("pull", REPOSITORY)["path"])
    weights = Path(
        hf_hub_download(REPOSITORY, "model.safetensors", cache_dir=tmp_path, local_files_only=True)
    )
    assert weights.parent == folder
    assert weights.read_bytes() == (smollm2 / "model.safetensors").read_bytes()
    assert scan_cache_dir(tmp_path).warnings == []


def test_a_model_that_huggingface_hub_fetched_opens_offline(cli, smollm2, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert cli("info", REPOSITORY) == cli("info", smollm2)
