"""Installs each package that `./run package` made, as a user would, and removes it again."""

import os
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@dataclass
class User:
    """Has a new home, no display and nothing of the caller's environment."""

    home: Path
    prefix: Path
    fonts: Path

    @property
    def environment(self) -> dict[str, str]:
        settings = self.home / "fonts.conf"
        settings.write_text(
            f"<fontconfig><dir>{self.fonts}</dir><cachedir>{self.home}/.cache/fonts</cachedir></fontconfig>"
        )
        return {
            "HOME": str(self.home),
            "PATH": f"{self.home}/.local/bin:/usr/bin:/bin",
            "LANG": "C.UTF-8",
            "FONTCONFIG_FILE": str(settings),
        }

    def run(self, *command: object, typed: str = "") -> str:
        result = subprocess.run(
            list(map(str, command)),
            input=typed,
            env=self.environment,
            cwd=self.home,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def got_with_lamella(self, file: Path) -> bool:
        return file.is_relative_to(self.prefix)


class DebianUser(User):
    @cached_property
    def dependencies(self) -> list[str]:
        return self.run("apt-cache", "depends", "--recurse", "--important", "lamella").splitlines()

    def got_with_lamella(self, file: Path) -> bool:
        return self.run("dpkg-query", "--search", file).split(":")[0] in self.dependencies


def made(pattern: str) -> Path:
    (package,) = (ROOT / "build/packages").glob(pattern)
    return package


def apt_get(*arguments: object) -> None:
    sudo = ["sudo"] if os.geteuid() else []
    options = ["-qq", "--yes", "--no-install-recommends", "-o", "DPkg::Lock::Timeout=300"]
    command = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", *options, *map(str, arguments)]
    subprocess.run(command, check=True)


def debian_user(home: Path) -> Iterator[User]:
    assert not Path("/usr/bin/lamella").exists(), "Lamella is installed here, and this test would remove it."
    apt_get("install", made("*.deb"))
    yield DebianUser(home, Path("/usr"), fonts=Path("/usr/share/fonts"))
    apt_get("purge", "lamella")
    assert [*Path("/usr/bin").glob("lamella*"), *Path("/usr/share").rglob("lamella*")] == []


def archive_user(home: Path) -> Iterator[User]:
    place = home / "My programs & 工具"
    place.mkdir()
    subprocess.run(["tar", "-xf", made("*.tar.gz"), "-C", place], check=True)
    (prefix,) = place.iterdir()
    user = User(home, prefix, fonts=home / "no fonts")
    user.run(prefix / "add-to-desktop")
    yield user
    user.run(prefix / "add-to-desktop", "--remove")
    assert [path for path in (home / ".local").rglob("*lamella*") if not path.is_dir()] == []


@pytest.fixture(scope="session", params=[debian_user, archive_user], ids=["debian", "archive"])
def user(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Iterator[User]:
    yield from request.param(tmp_path_factory.mktemp("home"))


@pytest.fixture(scope="session")
def gguf(tmp_path_factory: pytest.TempPathFactory) -> Path:
    file = tmp_path_factory.mktemp("gguf") / "sample.gguf"
    shape = ROOT / "resources/sample/config.json"
    subprocess.run([ROOT / "build/bin/lamella-seed-model", shape, "F16", file], check=True)
    return file
