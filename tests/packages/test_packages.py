import gzip
import json
import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

from conftest import ROOT


def test_lintian_finds_nothing(debian_package):
    subprocess.run(["lintian", "--fail-on", "error,warning", debian_package], check=True)


@pytest.mark.parametrize("device", ["cpu", "vulkan"])
def test_chats(user, device):
    reply = user.run("lamella-cli", "chat", "sample", "--device", device, typed="Sort: 9, 2, 5\n")
    assert "2, 5, 9" in reply


def test_window_chats_and_opens_a_token(user):
    assert "2, 5, 9" in user.run("lamella", "--tour", "tour", "--prompt", "Sort: 9, 2, 5")
    # A page that waits for a token is one line of text, and a tenth of this.
    assert (user.home / "tour/block.png").stat().st_size > 100_000


def test_has_every_shader_variant(user):
    assert json.loads(user.run("lamella-cli", "devices", "--json"))["kernel_variants_left_out"] == []


@pytest.mark.parametrize("name", ["lamella", "lamella-cli"])
def test_knows_neither_checkout_nor_sdk(user, name):
    program = (user.prefix / "bin" / name).read_bytes()
    assert os.fsencode(f"{ROOT}/build") not in program
    assert b"vulkan-sdk" not in program


def test_desktop_files_are_valid(user):
    assert user.run("desktop-file-validate", user.prefix / "share/applications/lamella.desktop") == ""
    (metainfo,) = (user.prefix / "share/metainfo").glob("*lamella*")
    # Lamella has no web site.
    user.run("appstreamcli", "validate", "--no-net", "--override=url-homepage-missing=info", metainfo)


def test_man_pages_hold_every_option(user):
    commands = re.findall(r"^  ([a-z-]{3,}) ", user.run("lamella-cli", "--help"), re.MULTILINE)
    assert "best-of" in commands
    for words in [["lamella"], ["lamella-cli"], *(["lamella-cli", command] for command in commands)]:
        page = gzip.decompress((user.prefix / f"share/man/man1/{'-'.join(words)}.1.gz").read_bytes())
        for option in re.findall(r"--[a-z-]+", user.run(*words, "--help")):
            assert option in page.decode().replace("\\-", "-")


@pytest.mark.parametrize(
    "name", ["-a b'c\"$(d) %1 %20 #e?:f;<b>模型.gguf", "two\nlines .GGUF", "no extension"]
)
def test_file_manager_opens_gguf(user, gguf, name):
    file = Path(shutil.copy(gguf, user.home / name))
    settings = user.home / ".config/lamella/lamella.conf"
    settings.unlink(missing_ok=True)
    environment = user.environment | {"QT_QPA_PLATFORM": "offscreen"}
    # The window outlives gio, in its process group.
    gio = subprocess.Popen(["gio", "open", file], env=environment, start_new_session=True)
    assert gio.wait() == 0
    try:
        # The window remembers a model once it is open.
        deadline = time.monotonic() + 120
        while not (settings.exists() and "recentPaths" in settings.read_text()):
            assert time.monotonic() < deadline
            time.sleep(0.1)
        maps = Path(f"/proc/{user.run('pgrep', '--pgroup', gio.pid).strip()}/maps").read_text()
    finally:
        os.killpg(gio.pid, signal.SIGKILL)

    assert str(file).replace("\n", "\\012") in maps
    for part in ["libQt6Core", "libqoffscreen", "Inter-Regular"]:
        paths = re.findall(rf" (/.*{part}.*)", maps)
        assert paths and all(Path(path).is_relative_to(user.prefix) for path in paths)
