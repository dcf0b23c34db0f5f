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

from conftest import ROOT, User, made


def test_lintian_finds_nothing():
    subprocess.run(["lintian", "--fail-on", "error,warning", made("*.deb")], check=True)


@pytest.mark.parametrize("device", ["cpu", "vulkan"])
def test_chats(user, device):
    reply = user.run("lamella-cli", "chat", "sample", "--device", device, typed="Sort: 9, 2, 5\n")
    assert "2, 5, 9" in reply


def test_window_chats_and_opens_a_token(user):
    assert "2, 5, 9" in user.run("lamella", "--tour", "tour", "--prompt", "Sort: 9, 2, 5")
    # A page that still waits for a token is mostly blank, and smaller.
    assert (user.home / "tour/block.png").stat().st_size > 180_000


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
    report = subprocess.run(
        ["appstreamcli", "validate", "--no-net", metainfo], capture_output=True, text=True
    )
    findings = re.findall(r"^[EW]: \S+ (\S+)", report.stdout, re.MULTILINE)
    # Lamella has no web site, which AppStream asks for from version 1.0.
    assert report.returncode == 0 or findings == ["url-homepage-missing"], report.stdout + report.stderr


def test_man_pages_hold_every_option(user):
    commands = re.findall(r"^  ([a-z][a-z-]+) ", user.run("lamella-cli", "--help"), re.MULTILINE)
    assert "best-of" in commands
    for words in [["lamella"], ["lamella-cli"], *(["lamella-cli", command] for command in commands)]:
        page = gzip.decompress((user.prefix / f"share/man/man1/{'-'.join(words)}.1.gz").read_bytes())
        for option in re.findall(r"--[a-z-]+", user.run(*words, "--help")):
            assert option in page.decode().replace("\\-", "-")


def open_as_a_file_manager(user, file):
    """Returns the files that the window, in Chinese, has mapped once the model is open."""
    settings = user.home / ".config/lamella/lamella.conf"
    settings.unlink(missing_ok=True)
    environment = user.environment | {"QT_QPA_PLATFORM": "offscreen", "LANGUAGE": "zh_CN"}
    # The window outlives gio, in its process group.
    gio = subprocess.Popen(["gio", "open", file], env=environment, start_new_session=True)
    assert gio.wait() == 0
    try:
        # The window remembers a model once it is open.
        deadline = time.monotonic() + 60
        while not (settings.exists() and "recentPaths" in settings.read_text()):
            assert time.monotonic() < deadline
            time.sleep(0.1)
        maps = Path(f"/proc/{user.run('pgrep', '--pgroup', gio.pid).strip()}/maps").read_text()
    finally:
        os.killpg(gio.pid, signal.SIGKILL)
    return {Path(path.replace("\\012", "\n")) for path in re.findall(r" (/.*)", maps)}


@pytest.mark.parametrize(
    "name", ["-a b'c\"$(d) %1 %20 #e?:f;<b>模型.gguf", "two\nlines .GGUF", "no extension"]
)
def test_file_manager_opens_gguf(user, gguf, name):
    file = Path(shutil.copy(gguf, user.home / name))
    assert file in open_as_a_file_manager(user, file)


def test_says_why_a_name_that_is_not_utf8_does_not_open(user, gguf):
    file = shutil.copy(gguf, user.home / os.fsdecode(b"caf\xe9.gguf"))
    with pytest.raises(AssertionError, match="not valid UTF-8. Rename"):
        user.run("lamella", "--tour", "tour", file)


def test_brings_what_the_window_loads(user, gguf):
    mapped = open_as_a_file_manager(user, gguf)
    for part in ["libQt6Core", "libqoffscreen", "qtbase_zh_CN", "Inter-Regular", "wqy-microhei|CJK"]:
        files = [file for file in mapped if re.search(part, file.name)]
        assert files and all(map(user.got_with_lamella, files)), part


def test_removing_an_old_archive_keeps_the_new(tmp_path):
    user = User(tmp_path, tmp_path / "new", fonts=tmp_path)
    for folder in ["old", "new"]:
        (tmp_path / folder).mkdir()
        user.run("tar", "-xf", made("*.tar.gz"), "--strip-components=1", "-C", folder)
        user.run(f"./{folder}/add-to-desktop")
    with pytest.raises(AssertionError, match="another Lamella"):
        user.run("./old/add-to-desktop", "--remove")
    assert (tmp_path / ".local/bin/lamella").resolve() == tmp_path / "new/bin/lamella"
